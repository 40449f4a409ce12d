package dev.growler.catalog.loads;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.JsonUtil;

/** Reads the records of format 1, each of which is a file beside the table's data. */
final class RecordFiles {
    private static final String SUFFIX = ".json.gz";

    private RecordFiles() {}

    /** Empty if the name is not a file's. */
    static Optional<String> location(String name, TableMetadata table) {
        return name.endsWith(SUFFIX) ? Optional.of(KeyRun.folder(table.location()) + "/" + name) : Optional.empty();
    }

    /** Empty if there is no such file, or it is damaged. */
    static Optional<LoadRecord> read(String name, TableMetadata table, FileIO io) {
        return location(name, table).flatMap(file -> json(file, io)).map(json -> {
            var entries = new HashMap<>(new LoadRecord(
                            JsonUtil.getStringMap("files", json),
                            JsonUtil.getStringSet("load-ids", json),
                            json.has("positions") ? JsonUtil.getStringMap("positions", json) : Map.of())
                    .entries());
            LoadRecord.addMoved(entries, JsonUtil.getString("table-location", json), table.location());
            return LoadRecord.of(entries, List.of());
        });
    }

    private static Optional<JsonNode> json(String file, FileIO io) {
        try (InputStream stored = io.newInputFile(file).newStream();
                InputStream in = new GZIPInputStream(stored)) {
            return Optional.of(JsonUtil.mapper().readTree(in));
        } catch (NotFoundException | ZipException | EOFException | JsonProcessingException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }
}
