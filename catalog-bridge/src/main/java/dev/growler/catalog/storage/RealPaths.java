package dev.growler.catalog.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Gives each file one name, however it is spelt and whichever links lead to it. It remembers the folders it has seen. */
public final class RealPaths {
    private final Map<Path, Path> folders = new HashMap<>();

    /** The file that a location leads to. It need not exist. */
    public String of(String location) {
        return LocalPaths.isLocal(location)
                ? Locations.canonical(
                        resolve(LocalPaths.path(location).toAbsolutePath()).toString())
                : Locations.canonical(location);
    }

    /** Whether one real path lies below another. */
    public static boolean isInside(String path, String folder) {
        return path.length() > folder.length() && path.startsWith(folder.endsWith("/") ? folder : folder + "/");
    }

    public static boolean isAtOrInside(String path, String folder) {
        return path.equals(folder) || isInside(path, folder);
    }

    private Path resolve(Path path) {
        Path parent = path.getParent();
        if (parent == null) {
            return path;
        }
        Path folder = folders.get(parent);
        if (folder == null) {
            folder = resolve(parent);
            folders.put(parent, folder);
        }
        Path file = folder.resolve(path.getFileName()).normalize();
        try {
            return Files.isSymbolicLink(file) ? file.toRealPath() : file;
        } catch (NoSuchFileException e) {
            return file;
        } catch (IOException e) {
            throw Disk.failure("follow the link", file, e);
        }
    }
}
