package dev.growler.planner.show;

import dev.growler.common.Sql;
import dev.growler.parser.ast.Describe;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.report.Listing;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.rules.TypeText;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** DESCRIBE of a table, in DuckDB's columns. {@code extra} holds the column's rules, its part in the layout, and its comment. */
public final class DescribePlanner {
    private DescribePlanner() {}

    public static Plan plan(Describe describe, PlanContext context) {
        if (describe.extended()) {
            return TableDetails.of(describe.table(), context);
        }
        if (context.scope().findTable(describe.table().parts()).isEmpty()) {
            // It may be one of DuckDB's own, such as a view of information_schema.
            Sql name = Sql.name(describe.table().parts());
            return new Plan.Select(context.reads().plan(Sql.of("DESCRIBE FROM ?", name)));
        }
        TableMetadata table = context.scope().table(describe.table()).metadata();
        var rules = TableRules.of(table);
        var listing = new Listing("column_name", "column_type", "null", "key", "default", "extra");
        for (Types.NestedField column : table.schema().columns()) {
            listing.add(
                    column.name(),
                    TypeText.of(column.type()),
                    column.isOptional() ? "YES" : "NO",
                    table.schema().identifierFieldIds().contains(column.fieldId())
                            ? "PRI"
                            : rules.constraints("").stream()
                                            .anyMatch(key ->
                                                    key.isKey() && key.columns().contains(column.fieldId()))
                                    ? "UNI"
                                    : null,
                    rules.defaultText(column).orElse(null),
                    extra(table, column));
        }
        return listing.plan();
    }

    private static @Nullable String extra(TableMetadata table, Types.NestedField column) {
        Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(column)).keySet();
        var notes = new ArrayList<String>();
        var rules = TableRules.of(table);
        Optional.of(TypeText.of(column, rules))
                .filter(declared -> !declared.equals(TypeText.of(column.type())))
                .ifPresent(declared -> notes.add("declared as " + declared));
        rules.generationClause(column).ifPresent(notes::add);
        table.spec().fields().stream()
                .filter(field -> ids.contains(field.sourceId()))
                .forEach(field -> notes.add(
                        "partitioned by " + TermText.of(table.schema(), field.transform(), field.sourceId())));
        table.sortOrder().fields().stream()
                .filter(field -> ids.contains(field.sourceId()))
                .forEach(field -> notes.add("sorted by " + TermText.of(table.schema(), field)));
        if (column.doc() != null) {
            notes.add(column.doc());
        }
        return notes.isEmpty() ? null : String.join("; ", notes);
    }
}
