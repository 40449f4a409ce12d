package dev.growler.server.catalog;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.common.Directory;
import dev.growler.common.Names;
import dev.growler.executor.Session;
import dev.growler.executor.result.DataType;
import dev.growler.server.types.ColumnType;
import dev.growler.server.types.WireType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of the tables in {@code facts.sql}, as one statement sees them. */
final class CatalogFacts {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Session session;
    private final ObjectIds ids;
    private final Supplier<Map<String, String>> settings;
    private @Nullable Map<Directory.Table, Directory.Details> tables;

    CatalogFacts(Session session, ObjectIds ids, Supplier<Map<String, String>> settings) {
        this.session = session;
        this.ids = ids;
        this.settings = settings;
    }

    /** A JSON array of objects. */
    String rowsOf(String table) {
        ArrayNode rows = JSON.createArrayNode();
        switch (table) {
            case "types" ->
                Arrays.stream(WireType.values())
                        .forEach(type -> rows.addObject()
                                .put("type_id", type.id())
                                .put("array_id", type.arrayId())
                                .put("type_name", Names.fold(type.name()))
                                .put("type_title", type.title())
                                .put("type_length", type.length())
                                .put("type_category", String.valueOf(type.category())));
            case "settings" ->
                settings.get()
                        .forEach((name, value) ->
                                rows.addObject().put("key", name).put("value", value));
            case "schemas" -> schemas(rows);
            case "system_views" ->
                CatalogDefinition.all().stream()
                        .filter(definition -> definition.kind() == CatalogDefinition.Kind.VIEW)
                        .map(CatalogDefinition::name)
                        .filter(name -> name.get(0).equals(CatalogDefinition.CATALOG))
                        .forEach(name -> rows.addObject()
                                .put("view_id", ids.of(name.get(0), name.get(1)))
                                .put("view_name", name.get(1)));
            case "tables" ->
                tables().forEach((listed, details) -> rows.addObject()
                        .put("table_id", idOf(listed))
                        .put("table_schema_id", ids.of(listed.schema().name()))
                        .put("table_label", listed.name())
                        .put("table_kind", listed.type())
                        .put("table_comment", details.comment().orElse(null))
                        .put("table_query", details.query().orElse(null)));
            case "columns" -> tables().forEach((listed, details) -> columns(listed, details, rows));
            case "rules" ->
                tables().forEach((listed, details) ->
                        details.constraints().forEach(rule -> rule(listed, rule, rows.addObject())));
            default -> throw new IllegalArgumentException("There are no facts for " + table);
        }
        return rows.toString();
    }

    private void schemas(ArrayNode rows) {
        List<String> path = Names.fold(session.searchPath());
        for (Directory.Schema schema : session.inspect(this::ownSchemas)) {
            int place = path.indexOf(Names.fold(schema.name()));
            rows.addObject()
                    .put("schema_id", ids.of(schema.name()))
                    .put("schema_label", schema.name())
                    .put("schema_place", place < 0 ? null : place + 1);
        }
    }

    private void columns(Directory.Table table, Directory.Details details, ArrayNode rows) {
        int number = 0;
        for (Directory.Column column : details.columns()) {
            ColumnType type = ColumnType.of(DataType.named(column.type()));
            rows.addObject()
                    .put("column_table_id", idOf(table))
                    .put("column_number", ++number)
                    .put("column_label", column.name())
                    .put("column_type_id", type.id())
                    .put("column_modifier", type.modifier())
                    .put("column_nullable", column.nullable())
                    .put("column_initial", column.initial().orElse(null))
                    .put("column_generation", column.generation().orElse(null))
                    .put("column_identity", column.identity().orElse(null))
                    .put("column_remark", column.comment().orElse(null));
        }
    }

    private void rule(Directory.Table table, Directory.Rule rule, ObjectNode row) {
        row.put("rule_id", ids.of(table.schema().name(), table.name(), rule.name()))
                .put(
                        "rule_index_id",
                        rule.isKey() ? ids.of(table.schema().name(), table.name(), rule.name(), "index") : 0)
                .put("rule_table_id", idOf(table))
                .put("rule_name", rule.name())
                .put("rule_kind", rule.type())
                .put("rule_condition", rule.condition().orElse(null))
                .put("rule_enforced", rule.enforced());
        addColumns(table, rule.columns(), "rule", row);
        rule.parent().ifPresent(parent -> {
            row.put("parent_id", idOf(parent.table()))
                    .put(
                            "parent_index_id",
                            parent.key()
                                    .map(key -> ids.of(
                                            parent.table().schema().name(),
                                            parent.table().name(),
                                            key,
                                            "index"))
                                    .orElse(0L));
            addColumns(parent.table(), parent.columns(), "parent", row);
        });
    }

    private void addColumns(Directory.Table table, List<String> names, String prefix, ObjectNode row) {
        List<String> all = tables().getOrDefault(table, Directory.Details.NONE).columns().stream()
                .map(Directory.Column::name)
                .toList();
        names.forEach(row.putArray(prefix + "_columns")::add);
        names.stream().map(name -> all.indexOf(name) + 1).forEach(row.putArray(prefix + "_numbers")::add);
    }

    private long idOf(Directory.Table table) {
        return ids.of(table.schema().name(), table.name());
    }

    /** PostgreSQL's catalog tells of one database, so attached catalogs are left out. */
    private List<Directory.Schema> ownSchemas(Directory directory) {
        return directory.schemas().stream()
                .filter(schema -> schema.catalog().equals(session.catalog()))
                .toList();
    }

    private Map<Directory.Table, Directory.Details> tables() {
        if (tables == null) {
            tables = session.inspect(directory -> {
                var found = new LinkedHashMap<Directory.Table, Directory.Details>();
                ownSchemas(directory)
                        .forEach(schema -> directory
                                .tablesIn(schema)
                                .forEach(table -> found.put(table, directory.details(table))));
                return found;
            });
        }
        return tables;
    }
}
