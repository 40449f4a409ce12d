package dev.growler.catalog.loads;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.storage.PackedProperty;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;

/** A {@link LoadHistory} as a table's metadata holds it. */
final class StoredHistory {
    private static final PackedProperty PROPERTY = new PackedProperty("load-history");
    /** Versions 1 and 2 are {@link RecordFiles}. */
    private static final int VERSION = 3;

    private StoredHistory() {}

    static boolean exists(TableMetadata table) {
        return PROPERTY.isIn(table.properties());
    }

    static LoadHistory read(TableMetadata table) {
        var versions = new LinkedHashMap<String, LoadHistory.Version>();
        PROPERTY.read(table.properties()).forEach(json -> read(json, table).forEach(versions::putIfAbsent));
        return new LoadHistory(versions);
    }

    static TableMetadata write(LoadHistory history, TableMetadata table) {
        ObjectNode json =
                JsonUtil.mapper().createObjectNode().put("version", VERSION).put("table-location", table.location());
        ArrayNode runs = json.putArray("runs");
        ArrayNode records = json.putArray("records");
        var numbers = new HashMap<KeyRun, Integer>();
        history.versions().forEach((name, version) -> {
            ObjectNode record = records.addObject().put("name", name);
            version.parent().ifPresent(parent -> record.put("parent", parent));
            ArrayNode changes = record.putArray("changes");
            // Names in order compress better.
            new TreeMap<>(version.changes())
                    .forEach((key, value) -> changes.addArray().add(key).add(value.orElse(null)));
            for (KeyRun run : version.runs()) {
                record.withArrayProperty("runs").add(numbers.computeIfAbsent(run, first -> {
                    KeyRunJson.write(run, runs.addObject());
                    return runs.size() - 1;
                }));
            }
        });
        return RunPins.set(history, PROPERTY.write(json, table));
    }

    private static Map<String, LoadHistory.Version> read(JsonNode json, TableMetadata table) {
        if (json.path("version").asInt() != VERSION) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "The load record of %s is a later release's".formatted(table.location()));
        }
        List<KeyRun> runs = JsonUtil.getObjectList("runs", json, KeyRunJson::read);
        var versions = new LinkedHashMap<String, LoadHistory.Version>();
        for (JsonNode record : json.path("records")) {
            var changes = new HashMap<String, Optional<String>>();
            record.path("changes")
                    .forEach(pair -> changes.put(
                            pair.path(0).asText(),
                            Optional.ofNullable(pair.path(1).textValue())));
            LoadRecord.addMoved(changes, JsonUtil.getString("table-location", json), table.location());
            versions.put(
                    JsonUtil.getString("name", record),
                    new LoadHistory.Version(
                            Optional.ofNullable(record.path("parent").textValue()),
                            changes,
                            record.path("runs")
                                    .valueStream()
                                    .map(number -> runs.get(number.asInt()))
                                    .toList()));
        }
        return versions;
    }
}
