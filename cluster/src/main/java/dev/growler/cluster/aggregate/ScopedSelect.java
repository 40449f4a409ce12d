package dev.growler.cluster.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;

/**
 * A SELECT within a query's tree.
 *
 * @param withs the WITH clauses around it, as far as it can see them, the innermost first
 */
record ScopedSelect(ObjectNode node, List<JsonNode> withs) {
    /** Each comes after those that it contains. */
    static List<ScopedSelect> allIn(JsonNode query) {
        var found = new ArrayList<ScopedSelect>();
        collect(query, List.of(), found);
        return found;
    }

    /** Those that its subqueries see. */
    List<JsonNode> innerWiths() {
        return within(node.path("cte_map").path("map"), withs);
    }

    private static void collect(JsonNode node, List<JsonNode> withs, List<ScopedSelect> found) {
        String type = node.path("type").asText();
        if (type.contains("RECURSIVE")) {
            return;
        }
        ArrayNode earlier = JsonUtil.mapper().createArrayNode();
        for (JsonNode definition : node.path("cte_map").path("map")) {
            collect(definition, within(JsonUtil.mapper().createArrayNode().addAll(earlier), withs), found);
            earlier.add(definition);
        }
        List<JsonNode> inner = within(earlier, withs);
        Stream<JsonNode> members = node.isArray()
                ? node.valueStream()
                : node.propertyStream()
                        .filter(member -> !member.getKey().equals("cte_map"))
                        .map(Map.Entry::getValue);
        members.forEach(member -> collect(member, inner, found));
        if (type.equals("SELECT_NODE")) {
            found.add(new ScopedSelect((ObjectNode) node, withs));
        }
    }

    private static List<JsonNode> within(JsonNode with, List<JsonNode> outer) {
        return with.isEmpty()
                ? outer
                : Stream.concat(Stream.of(with), outer.stream()).toList();
    }
}
