package dev.growler.catalog.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;

/**
 * The record of the files that a table has adopted, and must never delete. It outlives their snapshots, so a table
 * property names it. It lies in a hidden folder, which other engines' orphan removal leaves alone.
 */
public final class AdoptedFiles {
    public static final String PROPERTY = "growler.adopted-files";

    public static final String FOLDER = "_adopted";

    private AdoptedFiles() {}

    public static Optional<String> listOf(TableMetadata table) {
        return Optional.ofNullable(table.properties().get(PROPERTY));
    }

    public static String newList(String tableLocation) {
        return LocationUtil.stripTrailingSlash(tableLocation) + "/" + FOLDER + "/" + UUID.randomUUID() + ".json.gz";
    }

    public static List<String> read(TableMetadata table, FileIO io) {
        return listOf(table).map(list -> read(list, io)).orElse(List.of());
    }

    public static void write(Collection<String> locations, OutputFile list) {
        try (OutputStream out = new GZIPOutputStream(list.create())) {
            out.write(JsonUtil.mapper().writeValueAsBytes(locations));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + list.location(), e);
        }
    }

    public static List<String> read(String list, FileIO io) {
        try (InputStream stored = io.newInputFile(list).newStream();
                InputStream in = new GZIPInputStream(stored)) {
            return List.of(JsonUtil.mapper().readValue(in, String[].class));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + list, e);
        }
    }
}
