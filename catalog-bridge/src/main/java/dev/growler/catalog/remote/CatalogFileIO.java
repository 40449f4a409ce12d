package dev.growler.catalog.remote;

import dev.growler.catalog.storage.RoutingFileIO;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;

/**
 * The storage that a catalog makes by its class's name. Glue and Hive would ask for a metadata file for over a minute,
 * so a failure to fetch one takes the only form that they do not retry.
 */
public final class CatalogFileIO extends RoutingFileIO {
    private static final long serialVersionUID = 1L;

    public CatalogFileIO() {
        super(Map.of());
    }

    @Override
    public InputFile newInputFile(String location) {
        if (!location.endsWith(".metadata.json")) {
            return super.newInputFile(location);
        }
        try (InputStream stored = super.newInputFile(location).newStream()) {
            return new InMemoryInputFile(location, stored.readAllBytes());
        } catch (IOException | RuntimeException e) {
            throw new NotFoundException(e, "Cannot read %s", location);
        }
    }
}
