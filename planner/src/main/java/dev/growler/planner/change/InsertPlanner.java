package dev.growler.planner.change;

import dev.growler.catalog.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Query;
import dev.growler.planner.context.PlanContext;
import dev.growler.planner.plan.Layout;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Plans the rows that an INSERT or a CREATE TABLE AS adds. */
public final class InsertPlanner {
    private InsertPlanner() {}

    public static Plan plan(Insert insert, PlanContext context) {
        TableVersion table = context.scope().table(insert.table());
        Schema schema = table.schema();
        Read rows = insert.source() instanceof Query query
                ? fromQuery(insert, query, schema, context)
                : fromValues(insert, (Insert.Values) insert.source(), schema, context);
        return new Plan.Append(List.of(), table.id(), Layout.of(table.metadata()), rows);
    }

    /** The rows of a query as rows of the table: each of its columns goes to the target at the same position. */
    public static Read rows(
            Read query, List<Types.NestedField> targets, Schema schema, int offset, PlanContext context) {
        List<Sql> inputs = IntStream.range(0, targets.size())
                .mapToObj(i -> Sql.name(RowAddress.HIDDEN + "_input" + i))
                .toList();
        var row = NewRow.inserted(schema);
        for (int i = 0; i < targets.size(); i++) {
            row.set(List.of(targets.get(i)), inputs.get(i), offset);
        }
        UnaryOperator<Sql> select =
                list -> Sql.of("SELECT ? FROM (?) AS input(?)", list, query.query(), Sql.list(inputs));
        StructFields.check(row.given(), select, context);
        return query.with(checked(select.apply(Sql.list(row.values())), schema, row.given(), offset));
    }

    /** The row that a list of values makes, for the named columns or else for all. */
    static NewRow row(List<Identifier> columns, Insert.Row values, Schema schema, PlanContext context) {
        var row = NewRow.inserted(schema);
        if (!values.values().isEmpty()) {
            List<Types.NestedField> targets = targets(columns, schema);
            checkCount(values.values().size(), targets, values.offset());
            for (int i = 0; i < targets.size(); i++) {
                row.set(List.of(targets.get(i)), values.values().get(i), context);
            }
        }
        return row;
    }

    public static void checkCount(int values, List<Types.NestedField> targets, int offset) {
        if (values != targets.size()) {
            String names = targets.stream().map(Types.NestedField::name).collect(Collectors.joining(", "));
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT,
                            "Expected %d value%s (%s), but got %d"
                                    .formatted(targets.size(), targets.size() == 1 ? "" : "s", names, values))
                    .at(offset);
        }
    }

    private static Read fromQuery(Insert insert, Query query, Schema schema, PlanContext context) {
        int offset = query.text().offset();
        Read read = context.reads().plan(context.with(insert.with(), context.sql(query.text())));
        List<Identifier> sources = context.probe().describe(read.query()).stream()
                .map(column -> new Identifier(column.name(), offset))
                .toList();
        List<Types.NestedField> targets = targets(insert.byName() ? sources : insert.columns(), schema);
        checkCount(sources.size(), targets, offset);
        return rows(read, targets, schema, offset, context);
    }

    private static Read fromValues(Insert insert, Insert.Values values, Schema schema, PlanContext context) {
        List<NewRow> rows = values.rows().stream()
                .map(row -> row(insert.columns(), row, schema, context))
                .toList();
        Sql list = Sql.of("VALUES ?", Sql.list(rows, row -> Sql.of("(?)", Sql.list(row.values()))));
        Read read = context.reads().plan(context.with(insert.with(), list));
        List<NewRow.Given> given =
                rows.stream().flatMap(row -> row.given().stream()).toList();
        StructFields.check(given, select -> context.with(insert.with(), Sql.of("SELECT ?", select)), context);
        return read.with(
                checked(read.query(), schema, given, values.rows().get(0).offset()));
    }

    private static List<Types.NestedField> targets(List<Identifier> columns, Schema schema) {
        return columns.isEmpty()
                ? schema.columns()
                : columns.stream().map(name -> Columns.column(schema, name)).toList();
    }

    private static Sql checked(Sql rows, Schema schema, Collection<NewRow.Given> given, int offset) {
        return Sql.of(
                "SELECT ? FROM (?) AS new_rows(?)",
                RowChecks.selectList(schema, given, offset),
                rows,
                Sql.list(Layout.slots(schema)));
    }
}
