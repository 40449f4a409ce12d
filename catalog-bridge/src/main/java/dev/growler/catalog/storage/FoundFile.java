package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A file that a path, a folder or a glob stands for.
 *
 * @param path where it is read: its real path, or the place for the copy of an object
 * @param location its absolute path before links are followed, or an object's address
 * @param written the same, but relative if the pattern was
 */
public record FoundFile(Path path, String location, String written) {
    /** What users and the record of loads call it. */
    public String name() {
        return LocalPaths.isLocal(location) ? path.toString() : location;
    }

    /** The folders in its path as that was written, and those that links have led into, by their folded names. */
    public Map<String, PartitionFolder> folders() {
        var folders = new LinkedHashMap<>(folders(name()));
        folders.entrySet().removeAll(folders(location).entrySet());
        folders.putAll(folders(written));
        return folders;
    }

    private static Map<String, PartitionFolder> folders(String file) {
        return PartitionFolder.around(file.replace(File.separatorChar, '/'));
    }

    public static GrowlerException noMatch(String pattern) {
        return new GrowlerException(SqlState.IO_ERROR, "No file matches '%s'".formatted(pattern));
    }
}
