package dev.growler.catalog.storage;

import java.nio.file.Path;
import org.apache.iceberg.io.FileIO;

/** Finds the local file in which DuckDB can read a table's file. */
public final class LocalCopies {
    private LocalCopies() {}

    public static Path of(FileIO io, String location) {
        return LocalPaths.path(io.newInputFile(location).location()).toAbsolutePath();
    }
}
