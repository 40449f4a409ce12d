package dev.growler.catalog.sql;

import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.table.LooseTables;
import java.util.HashSet;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.jspecify.annotations.Nullable;

/**
 * Storage for Iceberg's catalog, which would try a damaged metadata file again and again for over a minute. A file
 * does not get better, and a store's client has tried often enough, so the second try of a load fails in the one way that Iceberg does not retry.
 */
public final class ImpatientFileIO extends ForwardingFileIO implements SupportsBulkOperations {
    private static final long serialVersionUID = 1L;

    private final FileIO plain;
    private @Nullable HashSet<String> tried;

    public ImpatientFileIO(FileIO io) {
        super(io);
        this.plain = io;
    }

    /** Runs one load of metadata. */
    public <T> T load(Supplier<T> loading) {
        var files = new HashSet<String>();
        tried = files;
        try {
            return loading.get();
        } catch (NotFoundException e) {
            // Reading it ourselves tells what is wrong with it.
            files.forEach(file -> LooseTables.read(plain, file));
            throw e;
        } finally {
            tried = null;
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        if (tried != null && !tried.add(location)) {
            throw new NotFoundException("The file %s cannot be read", location);
        }
        return super.newInputFile(location);
    }

    /** Otherwise Iceberg deletes a commit's outdated metadata in its pool, and waits for that in steps of 10 ms. */
    @Override
    public void deleteFiles(Iterable<String> locations) {
        locations.forEach(this::deleteFile);
    }
}
