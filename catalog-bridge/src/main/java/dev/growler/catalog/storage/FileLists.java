package dev.growler.catalog.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.JsonUtil;

/** A list of locations in a file of its own, as gzipped JSON. */
public final class FileLists {
    private FileLists() {}

    /** Writes it under a new name. */
    public static void write(Collection<String> locations, String folder, FileIO io) {
        String list = folder + "/" + UUID.randomUUID() + ".json.gz";
        try (OutputStream out = new GZIPOutputStream(io.newOutputFile(list).create())) {
            out.write(JsonUtil.mapper().writeValueAsBytes(locations));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + list, e);
        }
    }

    public static List<String> read(String file, FileIO io) {
        try (InputStream stored = io.newInputFile(file).newStream();
                InputStream in = new GZIPInputStream(stored)) {
            return List.of(JsonUtil.mapper().readValue(in, String[].class));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }
}
