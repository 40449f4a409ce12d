package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Value;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.SharedCtes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Plans the rows that an INSERT or a CREATE TABLE AS adds. */
public final class InsertPlanner {
    private final Insert insert;
    private final Schema schema;
    private final PlanContext context;
    private final List<FixedValue> fixed;

    private InsertPlanner(Insert insert, Schema schema, List<FixedValue> fixed, PlanContext context) {
        this.insert = insert;
        this.schema = schema;
        this.fixed = fixed;
        this.context = context;
    }

    public static Plan plan(Insert insert, PlanContext context) {
        TableVersion table = context.scope().table(insert.table());
        ScanPlanner.checkWhole(table);
        List<FixedValue> fixed = FixedValue.of(insert, table.metadata(), context);
        return insert.mode() instanceof Insert.ReplaceWhere replace
                ? SharedCtes.before(
                        insert.with(),
                        List.of(sourceText(insert, context), Sql.of("SELECT (?)", context.sql(replace.condition()))),
                        context,
                        () -> plan(insert, table, fixed, context))
                : plan(insert, table, fixed, context);
    }

    private static Plan plan(Insert insert, TableVersion table, List<FixedValue> fixed, PlanContext context) {
        Optional<Plan.Removal> removal = insert.mode() instanceof Insert.Append
                ? Optional.empty()
                : Optional.of(OverwritePlanner.plan(insert, fixed, context));
        var planner = new InsertPlanner(insert, table.schema(), fixed, context);
        Read rows = insert.source() instanceof Query query
                ? planner.fromQuery(query)
                : planner.fromValues((Insert.Values) insert.source());
        if (context.isBatch()
                && context.reads().planned().stream()
                        .anyMatch(scan -> scan.table().id().equals(table.id()))) {
            throw new GrowlerException(SqlState.NOT_SUPPORTED, "Each entry of the batch has to see those before it");
        }
        var append = new Plan.Append(List.of(), table.id(), WriteLayout.of(table.metadata()), rows);
        return removal.<Plan>map(old -> new Plan.Overwrite(append, old)).orElse(append);
    }

    /** A query that reads whatever the source does. */
    private static Sql sourceText(Insert insert, PlanContext context) {
        if (insert.source() instanceof Query query) {
            return context.sql(query.text());
        }
        List<Value> values = ((Insert.Values) insert.source())
                .rows().stream()
                        .flatMap(row -> row.values().stream())
                        .filter(value -> !value.isDefault())
                        .toList();
        return Sql.of("SELECT 1, ?", Sql.list(values, value -> Sql.of("(?)", context.sql(value.text()))));
    }

    /** The rows of a query as the rows of a new table, column by column. */
    public static Read rows(Read query, int columns, Schema schema, int offset, PlanContext context) {
        checkCount(columns, schema.columns(), offset);
        return rows(query, schema.columns(), NewRow.inserted(schema), offset, context);
    }

    /** Gives a row a list of values, for the named columns or else for all that it lacks. */
    static NewRow fill(NewRow row, List<Identifier> columns, Insert.Row values, PlanContext context) {
        if (!values.values().isEmpty()) {
            List<Types.NestedField> targets = row.targets(columns);
            checkCount(values.values().size(), targets, values.offset());
            for (int i = 0; i < targets.size(); i++) {
                row.set(List.of(targets.get(i)), values.values().get(i), context);
            }
        }
        return row;
    }

    private Read fromQuery(Query query) {
        int offset = query.text().offset();
        Read read = context.reads().plan(context.with(insert.with(), context.sql(query.text())));
        List<Identifier> sources = context.analyzer().describe(read).stream()
                .map(column -> new Identifier(column.name(), offset))
                .toList();
        NewRow row = newRow();
        List<Types.NestedField> targets = row.targets(insert.byName() ? sources : insert.columns());
        checkCount(sources.size(), targets, offset);
        return rows(read, targets, row, offset, context);
    }

    private Read fromValues(Insert.Values values) {
        var constants = new ArrayList<NewRow>();
        var queries = new ArrayList<Sql>();
        var given = new ArrayList<NewRow.Given>();
        context.forEachBinding(binding -> values.rows().forEach(written -> {
            NewRow row = fill(newRow(), insert.columns(), written, context);
            given.addAll(row.given());
            binding.table()
                    .ifPresentOrElse(
                            table -> {
                                UnaryOperator<Sql> select = list -> Sql.of("SELECT ? FROM ?", list, Sql.name(table));
                                StructFields.check(row.given(), select, context);
                                queries.add(select.apply(Sql.list(row.values())));
                            },
                            () -> constants.add(row));
        }));
        Optional<ValueRows> listed = constants.isEmpty() ? Optional.empty() : Optional.of(ValueRows.of(constants));
        listed.ifPresent(rows -> queries.add(rows.query()));
        Sql all = Sql.join(" UNION ALL ", queries);
        Sql reading = listed.filter(rows -> queries.size() == 1)
                .map(ValueRows::expressions)
                .orElse(all);
        Read read = context.reads()
                .plan(
                        context.with(insert.with(), all),
                        context.reads().scanFilters(context.with(insert.with(), reading)));
        StructFields.check(
                constants.stream().flatMap(row -> row.given().stream()).toList(),
                select -> context.with(insert.with(), Sql.of("SELECT ?", select)),
                context);
        return read.with(
                checked(read.query(), schema, given, values.rows().get(0).offset()));
    }

    private NewRow newRow() {
        var row = NewRow.inserted(schema);
        fixed.forEach(value -> row.set(List.of(value.column()), value.literal(), value.offset()));
        return row;
    }

    private static Read rows(Read query, List<Types.NestedField> targets, NewRow row, int offset, PlanContext context) {
        List<Sql> inputs = IntStream.range(0, targets.size())
                .mapToObj(i -> Sql.name(RowAddress.HIDDEN + "_input" + i))
                .toList();
        for (int i = 0; i < targets.size(); i++) {
            row.set(List.of(targets.get(i)), inputs.get(i), offset);
        }
        UnaryOperator<Sql> select =
                list -> Sql.of("SELECT ? FROM (?) AS input(?)", list, query.query(), Sql.list(inputs));
        StructFields.check(row.given(), select, context);
        return query.with(checked(select.apply(Sql.list(row.values())), row.schema(), row.given(), offset));
    }

    private static void checkCount(int values, List<Types.NestedField> targets, int offset) {
        if (values != targets.size()) {
            String names = targets.stream().map(Types.NestedField::name).collect(Collectors.joining(", "));
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT,
                            "Expected %d value%s (%s), but got %d"
                                    .formatted(targets.size(), targets.size() == 1 ? "" : "s", names, values))
                    .at(offset);
        }
    }

    private static Sql checked(Sql rows, Schema schema, Collection<NewRow.Given> given, int offset) {
        return Sql.of(
                "SELECT ? FROM (?) AS new_rows(?)",
                RowChecks.selectList(schema, given, offset),
                rows,
                Sql.list(WriteLayout.slots(schema)));
    }
}
