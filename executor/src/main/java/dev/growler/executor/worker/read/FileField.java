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
 */
record FileField(String name, @Nullable Integer id, String type, List<FileField> children) {
    /** Builds the tree from the footer's nodes, which come depth first. */
    static FileField parse(Iterator<JsonNode> nodes) {
        JsonNode node = nodes.next();
        var children = new ArrayList<FileField>();
        for (int i = 0; i < node.path("children").asInt(); i++) {
            children.add(parse(nodes));
        }
        return new FileField(
                node.path("name").asText(),
                node.path("id").isNumber() ? node.path("id").asInt() : null,
                node.path("type").asText(),
                unwrap(node.path("name").asText(), node.path("kind").asText(), children));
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
        return kind.equals("MAP") || (kind.equals("LIST") && !isElement) ? group.children() : children;
    }
}
