package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.ReadableQuery;
import dev.growler.executor.result.Rows;
import dev.growler.planner.plan.Read;
import dev.growler.planner.statement.Binding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Has DuckDB bind a statement's plan without running it. */
public final class Signatures {
    /** The failures that no value of a parameter could mend. */
    private static final Set<SqlState> CERTAIN =
            Set.of(SqlState.UNKNOWN_TABLE, SqlState.UNKNOWN_COLUMN, SqlState.CANCELLED);

    private Signatures() {}

    /** The columns of the statement's rows, if they can be told without running it. */
    public static Optional<List<Column>> columns(StatementContext context) {
        return context.handler().describesColumns() ? examine(context, Signatures::columns) : Optional.empty();
    }

    /** The type of each parameter, where the statement decides it. */
    public static List<Optional<DataType>> parameters(StatementContext context, int count) {
        var unbound = Binding.of(IntStream.rangeClosed(1, count)
                .mapToObj(i -> Sql.of("$?", Sql.number(i)))
                .toList());
        Optional<List<Optional<DataType>>> types =
                count > 0 && context.handler().describesParameters()
                        ? examine(context.with(unbound), (query, duck) -> parameters(query, count, duck))
                        : Optional.empty();
        return types.orElse(Collections.nCopies(count, Optional.empty()));
    }

    /** Fails if a statement with so many parameters is wrong whatever their values. */
    static void check(StatementContext context, int count) {
        if (count > 0) {
            parameters(context, count);
        } else if (context.handler().describesParameters()) {
            context.examine(attempt -> context.handler().plan(attempt));
        }
    }

    /** Empty if the statement cannot be planned with these values, though it might be with others. */
    private static <T> Optional<T> examine(StatementContext context, BiFunction<Sql, Duck, T> question) {
        try {
            return Optional.of(context.examine(attempt -> {
                List<Read> reads = context.handler().plan(attempt).reads();
                if (reads.size() != 1) {
                    throw new GrowlerException(SqlState.NOT_SUPPORTED, "This statement is more than one query");
                }
                return question.apply(
                        attempt.work().outline(reads.get(0)),
                        attempt.workspace().duck());
            }));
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

    /** The plan has DuckDB's own placeholders where the parameters go. */
    private static List<Optional<DataType>> parameters(Sql query, int count, Duck duck) {
        return duck.prepare(query, bound -> {
            java.sql.ParameterMetaData found = bound.getParameterMetaData();
            var types = new ArrayList<Optional<DataType>>();
            for (int i = 1; i <= count; i++) {
                types.add(Optional.ofNullable(found.getParameterCount() == count ? found.getParameterTypeName(i) : null)
                        .filter(name -> !name.matches("INVALID|UNKNOWN|ANY|\"?NULL\"?"))
                        .map(DataType::named));
            }
            return types;
        });
    }
}
