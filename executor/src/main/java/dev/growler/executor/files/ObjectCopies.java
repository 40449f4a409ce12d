package dev.growler.executor.files;

import dev.growler.catalog.glob.ObjectFinder;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.io.FileIO;

/** Copies a store's objects for a query, as DuckDB can read only local files. */
final class ObjectCopies {
    private ObjectCopies() {}

    /** Each copy keeps its name, which tells the format, and its partition folders, which give columns. */
    static Map<Path, String> fetch(String address, FileIO io, Path folder, Workspace workspace) {
        var copies = new LinkedHashMap<Path, FolderEntry>();
        for (FolderEntry object : ObjectFinder.find(address, Folders.of(io))) {
            Path place = folder.resolve(String.format(Locale.ROOT, "%09d", copies.size()));
            List<String> steps = List.of(object.location().split("/", -1));
            for (String step : steps.subList(0, steps.size() - 1)) {
                place = step.contains("=") ? place.resolve(withoutWildcards(step)) : place;
            }
            try {
                Files.createDirectories(place);
            } catch (IOException e) {
                throw Disk.failure("write to", place, e);
            }
            copies.put(place.resolve("copy-" + withoutWildcards(object.name())), object);
        }
        if (copies.isEmpty()) {
            throw new GrowlerException(SqlState.IO_ERROR, "No file matches '%s'".formatted(address));
        }
        workspace.downloads().fetchAll(io, copies);
        var addresses = new LinkedHashMap<Path, String>();
        copies.forEach((copy, object) -> addresses.put(copy, object.location()));
        return addresses;
    }

    /** DuckDB undoes these escapes in a partition's value. */
    private static String withoutWildcards(String name) {
        return name.replace("*", "%2A").replace("?", "%3F").replace("[", "%5B").replace("\\", "%5C");
    }
}
