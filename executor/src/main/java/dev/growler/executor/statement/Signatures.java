package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.ReadableQuery;
import dev.growler.executor.result.Rows;
import dev.growler.planner.statement.Binding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Has DuckDB bind a statement's plan without running it. */
public final class Signatures {
    /** The failures that no value of a parameter could mend. */
    private static final Set<SqlState> CERTAIN =
            Set.of(SqlState.UNKNOWN_TABLE, SqlState.UNKNOWN_COLUMN, SqlState.CANCELLED);

    private static final int MOST_SOUGHT_ALONE = 200;

    private Signatures() {}

    /** The columns of the statement's rows, if they can be told without running it. */
    public static Optional<List<Column>> columns(StatementContext context) {
        Handler handler = context.handler();
        Optional<Sql> fixed = handler.fixedColumns();
        if (fixed.isPresent()) {
            return Optional.of(columns(fixed.get(), context.session().duck()));
        }
        return handler.describesColumns()
                ? examine(
                        context,
                        attempt -> handler.plan(attempt)
                                .rows()
                                .map(rows -> columns(
                                        attempt.work().outline(rows),
                                        attempt.workspace().duck())))
                : Optional.empty();
    }

    /** The type of each parameter, where the statement decides it. */
    public static List<Optional<DataType>> parameters(StatementContext context, int count) {
        if (count == 0 || !context.handler().describesParameters()) {
            return Collections.nCopies(count, Optional.empty());
        }
        List<Optional<DataType>> together = parameters(context, count, i -> Sql.of("$?", Sql.number(i + 1)), count);
        if (!together.isEmpty()) {
            return together;
        }
        // They may lie in several of the plan's queries. So each is looked for alone, with NULL for the others.
        return IntStream.range(0, count)
                .mapToObj(wanted -> count > MOST_SOUGHT_ALONE
                        ? Optional.<DataType>empty()
                        : parameters(context, count, i -> i == wanted ? Sql.of("$1") : Sql.NULL, 1).stream()
                                .flatMap(Optional::stream)
                                .findFirst())
                .toList();
    }

    /** Fails if a statement with so many parameters is wrong whatever their values. */
    static void check(StatementContext context, int count) {
        if (count > 0) {
            parameters(context, count);
        } else if (context.handler().describesParameters()) {
            context.examine(attempt -> context.handler().plan(attempt));
        }
    }

    /** The types in the first of the plan's queries that has so many placeholders. Empty if none has. */
    private static List<Optional<DataType>> parameters(
            StatementContext context, int count, IntFunction<Sql> value, int placeholders) {
        var types = new ArrayList<Optional<DataType>>();
        examine(
                context.with(
                        Binding.of(IntStream.range(0, count).mapToObj(value).toList())),
                attempt -> {
                    Consumer<Sql> look = query -> {
                        if (types.isEmpty()) {
                            types.addAll(parameters(
                                    query, placeholders, attempt.workspace().duck()));
                        }
                    };
                    attempt.showOutlines(look);
                    Operation operation = context.handler().plan(attempt);
                    Stream.concat(operation.reads().stream(), operation.rows().stream())
                            .distinct()
                            .forEach(read -> look.accept(attempt.work().outline(read)));
                    return Optional.empty();
                });
        return types;
    }

    /** Empty if the statement cannot be planned with these values, though it might be with others. */
    private static <T> Optional<T> examine(StatementContext context, Function<Attempt, Optional<T>> question) {
        try {
            return context.examine(question);
        } catch (GrowlerException e) {
            if (context.parameters().values().isEmpty() || CERTAIN.contains(e.state())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static List<Column> columns(Sql query, Duck duck) {
        List<Column> columns = duck.prepare(query, bound -> Rows.describe(bound.getMetaData()));
        return ReadableQuery.isGarbled(columns) ? QueryStarter.withWholeTypes(columns, query, duck) : columns;
    }

    /** Empty unless the query has just so many of DuckDB's own placeholders. */
    private static List<Optional<DataType>> parameters(Sql query, int count, Duck duck) {
        return duck.prepare(query, bound -> {
            java.sql.ParameterMetaData found = bound.getParameterMetaData();
            var types = new ArrayList<Optional<DataType>>();
            for (int i = 1; i <= count && found.getParameterCount() == count; i++) {
                types.add(Optional.ofNullable(found.getParameterTypeName(i))
                        .filter(name -> !name.matches("INVALID|UNKNOWN|ANY|\"?NULL\"?"))
                        .map(DataType::named));
            }
            return types;
        });
    }
}
