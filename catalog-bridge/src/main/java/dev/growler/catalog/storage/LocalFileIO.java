package dev.growler.catalog.storage;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Local files without Hadoop. A file is on disk, under its name, once its stream is closed. */
public final class LocalFileIO implements FileIO, Folders {
    private static final long serialVersionUID = 1L;

    @Override
    public InputFile newInputFile(String location) {
        return new LocalInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new LocalOutputFile(location, Disk::sync);
    }

    @Override
    public void deleteFile(String location) {
        Path path = LocalPaths.path(location);
        try {
            if (!location.endsWith("/")) {
                Files.deleteIfExists(path);
            } else if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                // This leaves a folder that is not empty.
                path.toFile().delete();
            }
        } catch (IOException e) {
            throw Disk.failure("delete", path, e);
        }
    }

    @Override
    public List<FolderEntry> list(String folder) {
        Path path = LocalPaths.path(folder);
        var entries = new ArrayList<FolderEntry>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
            for (Path child : children) {
                entry(child).ifPresent(entries::add);
            }
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw Disk.failure("list", path, e);
        }
        return entries;
    }

    private static Optional<FolderEntry> entry(Path path) throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return file.isDirectory() || file.isRegularFile()
                    ? Optional.of(new FolderEntry(
                            LocalPaths.location(path),
                            file.isDirectory(),
                            file.lastModifiedTime().toMillis(),
                            file.size()))
                    : Optional.empty();
        } catch (NoSuchFileException e) {
            // Another writer has just removed it.
            return Optional.empty();
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
