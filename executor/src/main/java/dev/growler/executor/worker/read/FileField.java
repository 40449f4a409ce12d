package dev.growler.executor.worker.read;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field as a Parquet file holds it.
 *
 * @param type as DuckDB reads it
 * @param children a struct's fields, a list's element, or a map's key and value
 * @param collapsed whether it is a repeated struct of one field, which DuckDB reads as that field alone
 */
record FileField(String name, @Nullable Integer id, String type, List<FileField> children, boolean collapsed) {
    /** Builds the tree from the footer's nodes, which come depth first. */
    static FileField parse(Iterator<JsonNode> nodes) {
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

    boolean hasIds() {
        return id != null || children.stream().anyMatch(FileField::hasIds);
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
