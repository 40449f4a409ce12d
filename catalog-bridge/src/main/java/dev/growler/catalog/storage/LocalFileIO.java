package dev.growler.catalog.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Local files without Hadoop. A file is on disk, under its name, once its stream is closed. */
public final class LocalFileIO implements FileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public InputFile newInputFile(String location) {
        return new LocalInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new LocalOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        Path path = LocalPaths.path(location);
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw Disk.failure("delete", path, e);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
