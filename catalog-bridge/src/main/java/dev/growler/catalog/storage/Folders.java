package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;

/** Storage whose folders can be listed. To its {@code deleteFile}, a location that ends in a slash is an empty folder. */
public interface Folders {
    /** What lies directly in a folder, without links; nothing if there is no such folder. */
    List<FolderEntry> list(String folder);

    /** Everything in a folder at any depth, each folder before its contents. An object store gives only the files. */
    default List<FolderEntry> listAll(String folder) {
        var all = new ArrayList<FolderEntry>();
        for (FolderEntry entry : list(folder)) {
            all.add(entry);
            if (entry.isFolder()) {
                all.addAll(listAll(entry.location()));
            }
        }
        return all;
    }

    /** The objects of a store whose names start so. */
    default List<FolderEntry> startingWith(String prefix) {
        throw new GrowlerException(SqlState.NOT_SUPPORTED, "This storage has no objects");
    }

    /** False if a catalog keeps the deleting of files to itself. With tags, deleting means tagging for a lifecycle rule. */
    static boolean deletesUnder(Map<String, String> properties) {
        return !"false".equalsIgnoreCase(properties.get("s3.delete-enabled"))
                || properties.keySet().stream().anyMatch(key -> key.startsWith("s3.delete.tags."));
    }

    static Folders of(FileIO io) {
        if (io instanceof Folders folders) {
            return folders;
        }
        throw new GrowlerException(SqlState.NOT_SUPPORTED, "The files of this storage cannot be listed");
    }
}
