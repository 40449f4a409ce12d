package dev.growler.planner.change;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Columns;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The value that a PARTITION clause gives a column. It is evaluated once, for the rows that go and those that come. */
record FixedValue(Types.NestedField column, Sql literal, int offset) {
    static List<FixedValue> of(Insert insert, TableMetadata table, PlanContext context) {
        var values = new ArrayList<FixedValue>();
        var named = new HashSet<Integer>();
        for (Insert.PartitionValue value : insert.partition()) {
            List<Types.NestedField> path = Columns.path(table.schema(), value.column());
            Types.NestedField column = path.get(0);
            if (path.size() > 1 || !table.spec().identitySourceIds().contains(column.fieldId())) {
                throw refusal(
                        "The table is not partitioned by the column %s itself. Use REPLACE WHERE", value.column());
            }
            if (!named.add(column.fieldId())) {
                throw refusal("The partition column %s is named twice", value.column());
            }
            value.value().ifPresent(text -> values.add(evaluate(column, TableRules.of(table), text, context)));
        }
        return values;
    }

    /** Whether a stored row has this very value, whatever the connection's collation. */
    Sql matches() {
        Sql name = Sql.name(column.name());
        // The first half is what prunes.
        return Sql.of(
                "? IS NOT DISTINCT FROM ? AND ? IS NOT DISTINCT FROM ?",
                name,
                literal,
                DuckValues.encode(column.type(), name),
                DuckValues.encode(column.type(), literal));
    }

    private static FixedValue evaluate(Types.NestedField column, TableRules rules, Span text, PlanContext context) {
        Type type = column.type();
        Sql value =
                DuckTypes.cast(Sql.of("(?)", context.sql(text)), type).blame(text.offset(), "column " + column.name());
        String encoded = context.evaluate(Sql.of(
                "(SELECT ? FROM (SELECT ? AS value FROM (SELECT ?) AS given(value)))",
                DuckValues.encode(type, Sql.of("value")),
                RowChecks.checked(column, rules, Sql.of("value"), text.offset()),
                value));
        return new FixedValue(
                column,
                DuckValues.literal(type, encoded == null ? null : DuckValues.decode(type, encoded)),
                text.offset());
    }

    private static GrowlerException refusal(String template, Name column) {
        return new GrowlerException(SqlState.INVALID_STATEMENT, template.replace("%s", column.toString()))
                .at(column.offset());
    }
}
