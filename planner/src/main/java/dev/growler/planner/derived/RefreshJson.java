package dev.growler.planner.derived;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.util.JsonUtil;

/** The JSON in which a materialized view's table keeps its lists and its {@link RefreshRecord}. */
final class RefreshJson {
    private RefreshJson() {}

    static String ofTexts(List<String> texts) {
        return JsonUtil.mapper().valueToTree(texts).toString();
    }

    static List<String> texts(String json) {
        try {
            return List.of(JsonUtil.parse(json, JsonUtil::getStringArray));
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new GrowlerException(
                    SqlState.INVALID_DEFINITION, "The materialized view's definition is damaged. Replace the view", e);
        }
    }

    static String write(RefreshRecord record) {
        ObjectNode json = JsonUtil.mapper()
                .createObjectNode()
                .put("time", record.time().toEpochMilli())
                .put("query", record.query())
                .put("settings", record.settings())
                .put("repeatable", record.isRepeatable());
        record.reason().ifPresent(reason -> json.put("reason", reason));
        record.zone().ifPresent(zone -> json.put("zone", zone));
        ArrayNode tables = json.putArray("tables");
        for (SourceVersion table : record.tables()) {
            ObjectNode entry = tables.addObject().put("uuid", table.uuid()).put("schema", table.schemaId());
            table.path().forEach(entry.putArray("path")::add);
            table.snapshot().ifPresent(snapshot -> entry.put("snapshot", snapshot));
        }
        ArrayNode definitions = json.putArray("definitions");
        record.definitions()
                .forEach(used -> used.path()
                        .forEach(definitions
                                .addObject()
                                .put("view", used.isView())
                                .put("digest", used.digest())
                                .putArray("path")::add));
        return json.toString();
    }

    /** Without a record that can be read, the next refresh computes all rows. */
    static Optional<RefreshRecord> read(String text) {
        try {
            return Optional.of(JsonUtil.parse(text, RefreshJson::read));
        } catch (IllegalArgumentException | UncheckedIOException e) {
            return Optional.empty();
        }
    }

    private static RefreshRecord read(JsonNode json) {
        return new RefreshRecord(
                Instant.ofEpochMilli(JsonUtil.getLong("time", json)),
                Optional.ofNullable(JsonUtil.getStringOrNull("reason", json)),
                JsonUtil.getString("query", json),
                Optional.ofNullable(JsonUtil.getStringOrNull("zone", json)),
                JsonUtil.getString("settings", json),
                JsonUtil.getBool("repeatable", json),
                JsonUtil.getObjectList(
                        "tables",
                        json,
                        table -> new SourceVersion(
                                JsonUtil.getStringList("path", table),
                                JsonUtil.getString("uuid", table),
                                Optional.ofNullable(JsonUtil.getLongOrNull("snapshot", table)),
                                JsonUtil.getInt("schema", table))),
                JsonUtil.getObjectList(
                        "definitions",
                        json,
                        used -> new RefreshRecord.Used(
                                JsonUtil.getBool("view", used),
                                JsonUtil.getStringList("path", used),
                                JsonUtil.getString("digest", used))));
    }
}
