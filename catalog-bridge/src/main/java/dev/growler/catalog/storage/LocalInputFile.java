package dev.growler.catalog.storage;

import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Iceberg's local input file, under the location by which the table knows it. */
record LocalInputFile(String location) implements InputFile {
    @Override
    public long getLength() {
        return file().getLength();
    }

    @Override
    public SeekableInputStream newStream() {
        if (!exists()) {
            throw new NotFoundException("The file %s is missing", LocalPaths.path(location));
        }
        return file().newStream();
    }

    @Override
    public boolean exists() {
        return file().exists();
    }

    private InputFile file() {
        return org.apache.iceberg.Files.localInput(LocalPaths.path(location).toFile());
    }
}
