package dev.growler.catalog.types;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * A field as a Parquet file holds it.
 *
 * @param type as DuckDB reads it
 * @param children a struct's fields, a list's element, or a map's key and value
 * @param collapsed whether it is a repeated struct of one field, which DuckDB reads as that field alone
 */
public record FileField(String name, @Nullable Integer id, String type, List<FileField> children, boolean collapsed) {
    /** A query with a row for each file of a list, which {@link #byFile} reads. */
    public static Sql footers(Sql files) {
        return Sql.of("""
                SELECT file_name, to_json(list(
                    {name: name, id: field_id, type: duckdb_type, kind: converted_type, repetition: repetition_type, children: num_children}
                    ORDER BY column_id ASC))
                FROM parquet_schema(?) GROUP BY file_name
                """, files);
    }

    /** Files of the same schema share one tree. */
    public static Map<Path, FileField> byFile(List<? extends List<@Nullable String>> footers) {
        var trees = new HashMap<String, FileField>();
        var schemas = new HashMap<Path, FileField>();
        for (List<@Nullable String> row : footers) {
            schemas.put(
                    Path.of(requireNonNull(row.get(0))),
                    trees.computeIfAbsent(
                            requireNonNull(row.get(1)), nodes -> JsonUtil.parse(nodes, all -> parse(all.elements()))));
        }
        return schemas;
    }

    /** Builds the tree from the footer's nodes, which come depth first. */
    private static FileField parse(Iterator<JsonNode> nodes) {
        // Some writers call the root repeated.
        return parse(nodes, true);
    }

    private static FileField parse(Iterator<JsonNode> nodes, boolean mayRepeat) {
        JsonNode node = nodes.next();
        String name = node.path("name").asText();
        String kind = node.path("kind").asText();
        var children = new ArrayList<FileField>();
        for (int i = 0; i < node.path("children").asInt(); i++) {
            children.add(parse(nodes, kind.equals("LIST") || isMap(kind)));
        }
        boolean repeats = node.path("repetition").asText().equals("REPEATED");
        var field = new FileField(
                name,
                node.path("id").isNumber() ? node.path("id").asInt() : null,
                node.path("type").asText(),
                unwrap(name, kind, children),
                repeats && children.size() == 1);
        // A field that repeats outside any list or map is a list of itself.
        return repeats && !mayRepeat ? new FileField(name, field.id(), field.type(), List.of(field), false) : field;
    }

    public boolean hasIds() {
        return id != null || children.stream().anyMatch(FileField::hasIds);
    }

    /** The same file, with each column's position as its id, counted from 1. Nested fields get none. */
    public FileField withIdsByPosition() {
        var columns = new ArrayList<FileField>();
        children.forEach(column -> columns.add(
                new FileField(column.name, columns.size() + 1, column.type, column.children, column.collapsed)));
        return new FileField(name, id, type, List.copyOf(columns), collapsed);
    }

    /** Skips the repeated group inside a list or a map, except where an old writer made it the element itself. */
    private static List<FileField> unwrap(String name, String kind, List<FileField> children) {
        if (children.size() != 1) {
            return children;
        }
        FileField group = children.get(0);
        boolean isElement = group.children().size() != 1
                || group.name().equals("array")
                || group.name().equals(name + "_tuple");
        return isMap(kind) || (kind.equals("LIST") && !isElement) ? group.children() : children;
    }

    private static boolean isMap(String kind) {
        return kind.equals("MAP") || kind.equals("MAP_KEY_VALUE");
    }
}
