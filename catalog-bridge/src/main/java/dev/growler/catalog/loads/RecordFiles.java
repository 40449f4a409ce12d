package dev.growler.catalog.loads;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;

/** Stores records, each whole and once, in a hidden folder that other engines' orphan removal leaves alone. */
public final class RecordFiles {
    public static final String FOLDER = "_loads";

    private static final int VERSION = 1;

    /** A release that knows no positions must refuse such a record, or it would write the next without them. */
    private static final int WITH_POSITIONS = 2;

    private RecordFiles() {}

    public static String location(TableMetadata table, String name) {
        return LocationUtil.stripTrailingSlash(table.location()) + "/" + FOLDER + "/" + name;
    }

    /** Gives the new file's name. */
    static String write(LoadRecord record, TableMetadata table, FileIO io) {
        String name = UUID.randomUUID() + ".json.gz";
        ObjectNode json = JsonUtil.mapper()
                .createObjectNode()
                .put("version", record.positions().isEmpty() ? VERSION : WITH_POSITIONS)
                .put("table-location", table.location());
        record.files().forEach(json.putObject("files")::put);
        record.loadIds().forEach(json.putArray("load-ids")::add);
        record.positions().forEach(json.putObject("positions")::put);
        try (OutputStream stored = io.newOutputFile(location(table, name)).create();
                OutputStream out = new GZIPOutputStream(stored)) {
            JsonUtil.mapper().writeValue(out, json);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + location(table, name), e);
        }
        return name;
    }

    static LoadRecord read(String name, TableMetadata table, FileIO io) {
        JsonNode json;
        try (InputStream stored = io.newInputFile(location(table, name)).newStream();
                InputStream in = new GZIPInputStream(stored)) {
            json = JsonUtil.mapper().readTree(in);
        } catch (IOException | NotFoundException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR,
                    "Cannot tell what has been loaded, as the record %s is missing or damaged. Restore it, or TRUNCATE the table and load everything again"
                            .formatted(location(table, name)),
                    e);
        }
        if (!Set.of(VERSION, WITH_POSITIONS).contains(json.path("version").asInt())) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "The load record " + location(table, name) + " is a later release's");
        }
        var files = new HashMap<String, String>();
        json.path("files")
                .properties()
                .forEach(file -> files.put(file.getKey(), file.getValue().asText()));
        addMoved(files, json.path("table-location").asText(), table.location());
        return new LoadRecord(
                files,
                JsonUtil.getStringSet("load-ids", json),
                json.has("positions") ? JsonUtil.getStringMap("positions", json) : Map.of());
    }

    /** A table that has been relocated may have moved in one folder with its input, which is then still the same. */
    private static void addMoved(Map<String, String> files, String from, String to) {
        if (from.equals(to) || !LocalPaths.isLocal(from) || !LocalPaths.isLocal(to)) {
            return;
        }
        Path before = LocalPaths.path(from).toAbsolutePath();
        Path after = LocalPaths.path(to).toAbsolutePath();
        PropertyUtil.filterProperties(files, LocalPaths::isLocal)
                .forEach((file, fingerprint) -> files.putIfAbsent(
                        after.resolve(before.relativize(Path.of(file)))
                                .normalize()
                                .toString(),
                        fingerprint));
    }
}
