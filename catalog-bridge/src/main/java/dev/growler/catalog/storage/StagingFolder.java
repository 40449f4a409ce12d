package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;

/**
 * A local folder in which DuckDB writes files under names of its own, until each is published at its place in the
 * table. For a local table it lies in the table's folder, so that publishing is a rename.
 * Renames and uploads run side by side, and are done only once it is closed.
 */
public final class StagingFolder implements AutoCloseable {
    private static final String PREFIX = "_staging-";

    private final FileIO io;
    private final Path path;
    private final Transfers uploads = new Transfers();

    private StagingFolder(FileIO io, Path path) {
        this.io = io;
        this.path = path;
    }

    public static StagingFolder create(FileIO io, String tableLocation, Path scratch) {
        String name = PREFIX + UUID.randomUUID();
        // DuckDB would take a backslash in the folder's name for a separator.
        boolean isMisread = File.separatorChar == '/' && tableLocation.contains("\\");
        Path path = !isMisread
                        && LocalPaths.isLocal(tableLocation)
                        && io.newOutputFile(tableLocation + "/" + name) instanceof LocalOutputFile local
                ? LocalPaths.path(local.location())
                : scratch.resolve(name);
        try {
            return new StagingFolder(io, Disk.inFolderOf(path, () -> Files.createDirectory(path)));
        } catch (IOException e) {
            throw Disk.failure("write to", path, e);
        }
    }

    /** Whether a folder of this name is one. */
    public static boolean isCalled(String name) {
        return name.startsWith(PREFIX);
    }

    public Path path() {
        return path;
    }

    public void publish(Path file, String location) {
        OutputFile target = io.newOutputFile(location);
        if (target instanceof LocalOutputFile local) {
            uploads.start(() -> local.moveFrom(file));
        } else if (LocalPaths.isLocal(location)) {
            copy(file, target);
        } else {
            uploads.start(() -> copy(file, target));
        }
    }

    /** The name is new, so asking whether it is taken would only cost a request. */
    private static void copy(Path file, OutputFile target) {
        try (OutputStream out = target.createOrOverwrite()) {
            Files.copy(file, out);
        } catch (IOException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR, "Cannot write " + target.location() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try {
            uploads.close();
        } finally {
            Disk.discard(path);
        }
    }
}
