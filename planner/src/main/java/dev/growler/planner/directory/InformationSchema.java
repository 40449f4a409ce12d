package dev.growler.planner.directory;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.CatalogView;
import dev.growler.common.Directory;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;

/**
 * The views of {@code information_schema} that tell of tables. Each has the columns of DuckDB's own, and that one's
 * rows for the user's temporary tables.
 */
public final class InformationSchema {
    /** Where the views are defined, as DuckDB's schema cannot be changed. */
    public static final List<String> SCHEMA = List.of(Scope.CATALOG, RowAddress.HIDDEN + "_information");

    private static final Set<String> VIEWS = Set.of(
            "schemata",
            "tables",
            "views",
            "columns",
            "table_constraints",
            "key_column_usage",
            "check_constraints",
            "referential_constraints");
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");
    private static final Map<String, Integer> BITS = Map.of("INTEGER", 32, "BIGINT", 64, "FLOAT", 24, "DOUBLE", 53);

    private final Directory directory;
    private final ArrayNode rows = JsonUtil.mapper().createArrayNode();

    private InformationSchema(Directory directory) {
        this.directory = directory;
    }

    public static boolean has(String view) {
        return VIEWS.contains(Names.fold(view));
    }

    /** Defines a view in {@link #SCHEMA}. Comments cost a load of each table. */
    public static void define(String view, boolean comments, CatalogView catalog, Analyzer analyzer) {
        var schema = new InformationSchema(new CatalogDirectory(catalog));
        String name = Names.fold(view);
        schema.fill(name, comments);
        Sql own = Sql.name(List.of("system", "information_schema", name));
        Sql temporary = name.equals("schemata")
                ? Sql.FALSE
                : name.equals("check_constraints") || name.equals("referential_constraints")
                        ? Sql.of("constraint_catalog = 'temp'")
                        : Sql.of(
                                "table_catalog = 'temp' AND table_name IN (SELECT unnest(CAST([?] AS VARCHAR[])))",
                                Sql.list(analyzer.temporaryTables(), Sql::string));
        List<String> path = Stream.concat(SCHEMA.stream(), Stream.of(name)).toList();
        // In a table of its own, the rows do not stand in the way of a plan that can be serialised.
        String table = RowAddress.HIDDEN + "_information_" + name;
        analyzer.defineTable(table, Read.of(Sql.of("FROM ? WHERE ??", own, temporary, schema.union())));
        analyzer.defineView(path, Sql.of("FROM ?", Sql.name(table)));
    }

    private Sql union() {
        if (rows.isEmpty()) {
            return Sql.EMPTY;
        }
        ObjectNode types = JsonUtil.mapper().createObjectNode();
        rows.forEach(row -> row.properties()
                .forEach(field -> types.put(field.getKey(), field.getValue().isNumber() ? "INTEGER" : "VARCHAR")));
        return Sql.of(
                " UNION ALL BY NAME SELECT unnest(system.main.from_json(?, ?), recursive := true)",
                Sql.string(rows.toString()),
                Sql.string("[" + types + "]"));
    }

    private void fill(String view, boolean comments) {
        for (Directory.Schema schema : directory.schemas()) {
            if (view.equals("schemata")) {
                rows.addObject().put("catalog_name", schema.catalog()).put("schema_name", schema.name());
                continue;
            }
            for (Directory.Table table : directory.tablesIn(schema)) {
                switch (view) {
                    case "tables" -> table(table, comments);
                    case "views" -> view(table);
                    case "columns" -> columns(table);
                    default ->
                        directory
                                .details(table)
                                .constraints()
                                .forEach(constraint -> constraint(view, table, constraint));
                }
            }
        }
    }

    private void table(Directory.Table table, boolean comments) {
        row(table)
                .put("table_type", table.kind() == Directory.Kind.TABLE ? "BASE TABLE" : table.type())
                .put("is_insertable_into", table.kind() == Directory.Kind.TABLE ? "YES" : "NO")
                .put("is_typed", "NO")
                .put(
                        "table_comment",
                        comments ? directory.details(table).comment().orElse(null) : null);
    }

    private void view(Directory.Table table) {
        if (table.kind() != Directory.Kind.TABLE) {
            row(table)
                    .put("view_definition", directory.details(table).query().orElse(null))
                    .put("check_option", "NONE")
                    .put("is_updatable", "NO")
                    .put("is_insertable_into", "NO");
        }
    }

    private void columns(Directory.Table table) {
        int position = 0;
        for (Directory.Column column : directory.details(table).columns()) {
            ObjectNode row = row(table)
                    .put("column_name", column.name())
                    .put("ordinal_position", ++position)
                    .put("column_default", column.initial().orElse(null))
                    .put("is_nullable", column.nullable() ? "YES" : "NO")
                    .put("data_type", column.type())
                    .put("is_identity", column.identity().isPresent() ? "YES" : "NO")
                    .put("identity_generation", column.identity().orElse(null))
                    .put("is_generated", column.generation().isPresent() ? "ALWAYS" : "NEVER")
                    .put("generation_expression", column.generation().orElse(null))
                    .put("column_comment", column.comment().orElse(null));
            Matcher decimal = DECIMAL.matcher(column.type());
            if (decimal.matches()) {
                digits(row, Integer.parseInt(decimal.group(1)), 10, Integer.parseInt(decimal.group(2)));
            } else if (BITS.containsKey(column.type())) {
                digits(row, BITS.get(column.type()), 2, 0);
            }
        }
    }

    private static void digits(ObjectNode row, int precision, int radix, int scale) {
        row.put("numeric_precision", precision)
                .put("numeric_precision_radix", radix)
                .put("numeric_scale", scale);
    }

    private void constraint(String view, Directory.Table table, Directory.Rule constraint) {
        switch (view) {
            case "table_constraints" ->
                named(row(table), table, constraint)
                        .put("constraint_type", constraint.type())
                        .put("is_deferrable", "NO")
                        .put("initially_deferred", "NO")
                        .put("enforced", constraint.enforced() ? "YES" : "NO");
            case "check_constraints" ->
                constraint
                        .condition()
                        .ifPresent(condition ->
                                named(rows.addObject(), table, constraint).put("check_clause", condition));
            case "referential_constraints" ->
                constraint
                        .parent()
                        .ifPresent(parent -> named(rows.addObject(), table, constraint)
                                .put(
                                        "unique_constraint_catalog",
                                        parent.table().schema().catalog())
                                .put(
                                        "unique_constraint_schema",
                                        parent.table().schema().name())
                                .put("unique_constraint_name", parent.key().orElse(null))
                                .put("match_option", "NONE")
                                .put("update_rule", "NO ACTION")
                                .put("delete_rule", "NO ACTION"));
            default -> {
                for (int i = 0;
                        i < constraint.columns().size()
                                && constraint.condition().isEmpty();
                        i++) {
                    ObjectNode row = named(row(table), table, constraint)
                            .put("column_name", constraint.columns().get(i))
                            .put("ordinal_position", i + 1);
                    if (constraint.parent().isPresent()) {
                        row.put("position_in_unique_constraint", i + 1);
                    }
                }
            }
        }
    }

    private static ObjectNode named(ObjectNode row, Directory.Table table, Directory.Rule constraint) {
        return row.put("constraint_catalog", table.schema().catalog())
                .put("constraint_schema", table.schema().name())
                .put("constraint_name", constraint.name());
    }

    private ObjectNode row(Directory.Table table) {
        return rows.addObject()
                .put("table_catalog", table.schema().catalog())
                .put("table_schema", table.schema().name())
                .put("table_name", table.name());
    }
}
