package dev.growler.planner.define;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;

/**
 * What a table remembers of the names in its sources, so that a later load gives no other name the same column. It is
 * kept in a table property.
 *
 * @param keys for each JSON key that was the first to be loaded into a column or a field, that one. Both are JSON pointers
 * @param spellings for each of those columns whose key is spelled otherwise, its name at that time
 * @param aliases for each flattened column that lacks its name's characters outside ASCII, the whole name
 * @param hasWholeNames whether the table was made with whole names, so that it needs no alias
 */
public record SourceNames(
        Map<String, String> keys, Map<String, String> spellings, Map<String, String> aliases, boolean hasWholeNames) {
    public static final String PROPERTY = "growler.source-names";
    public static final SourceNames NONE = new SourceNames(Map.of(), Map.of(), Map.of(), false);

    private static final String KEYS = "keys";
    private static final String SPELLINGS = "spellings";
    private static final String ALIASES = "aliases";
    private static final String WHOLE = "whole-names";

    public static SourceNames of(TableMetadata table) {
        return JsonUtil.parse(
                table.property(PROPERTY, "{}"),
                json -> new SourceNames(
                        texts(json.path(KEYS)),
                        texts(json.path(SPELLINGS)),
                        texts(json.path(ALIASES)),
                        json.path(WHOLE).asBoolean()));
    }

    /** The table with these names in the place of those that it remembered. */
    TableMetadata storeIn(TableMetadata table) {
        if (equals(of(table))) {
            return table;
        } else if (equals(NONE)) {
            return TableMetadata.buildFrom(table)
                    .removeProperties(Set.of(PROPERTY))
                    .build();
        }
        ObjectNode json = JsonUtil.mapper().createObjectNode().put(WHOLE, hasWholeNames);
        json.putPOJO(KEYS, new TreeMap<>(keys))
                .putPOJO(SPELLINGS, new TreeMap<>(spellings))
                .putPOJO(ALIASES, new TreeMap<>(aliases));
        return TableMetadata.buildFrom(table)
                .setProperties(Map.of(PROPERTY, json.toString()))
                .build();
    }

    private static Map<String, String> texts(JsonNode object) {
        var texts = new TreeMap<String, String>();
        object.properties()
                .forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
        return texts;
    }
}
