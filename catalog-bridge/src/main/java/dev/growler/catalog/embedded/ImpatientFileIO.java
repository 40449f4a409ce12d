package dev.growler.catalog.embedded;

import dev.growler.catalog.LooseTables;
import dev.growler.catalog.storage.ForwardingFileIO;
import java.util.HashSet;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * Storage for Iceberg's catalog, which would try a damaged metadata file again and again for over a minute. A local
 * file does not get better, so the second try of a load fails in the one way that Iceberg does not retry.
 */
final class ImpatientFileIO extends ForwardingFileIO {
    private static final long serialVersionUID = 1L;

    private final FileIO plain;
    private @Nullable HashSet<String> tried;

    ImpatientFileIO(FileIO io) {
        super(io);
        this.plain = io;
    }

    /** Runs one load of metadata. */
    <T> T load(Supplier<T> loading) {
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
}
