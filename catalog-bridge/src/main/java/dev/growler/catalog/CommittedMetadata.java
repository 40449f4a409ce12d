package dev.growler.catalog;

import dev.growler.catalog.embedded.EnclosingWarehouse;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.common.Cancellation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What the catalogs within reach say of a table's folder: the connection's SQL catalogs, and any warehouse around the
 * folder. A writer stores its metadata file before it commits, so the folder alone cannot tell which file counts.
 */
final class CommittedMetadata {
    private CommittedMetadata() {}

    /** The files in the folder that a catalog has as a table's current one. */
    static Set<String> in(String table, Catalogs catalogs, Cancellation cancellation) {
        String folder = table + "/metadata";
        var paths = new RealPaths();
        String real = paths.of(folder);
        var files = new TreeSet<String>();
        catalogs.all()
                .flatMap(store -> store.now().metadataLocations().stream())
                .filter(file -> paths.of(parent(file)).equals(real))
                .forEach(file -> files.add(folder + name(file)));

        List<String> spellings = LocalPaths.isLocal(folder)
                ? Stream.of(Locations.canonical(folder), real).distinct().toList()
                : List.of();
        for (String spelling : spellings) {
            for (EnclosingWarehouse warehouse : EnclosingWarehouse.of(Path.of(spelling), cancellation)) {
                // A warehouse that was moved or copied still lists its old place, so only the part inside it is
                // compared.
                String inside =
                        Locations.below(warehouse.folder().toString(), spelling).orElse(spelling);
                warehouse.metadataFiles().stream()
                        .filter(file -> Locations.canonical(parent(file)).endsWith(inside))
                        .map(file -> folder + name(file))
                        .filter(file -> Files.exists(LocalPaths.path(file)))
                        .forEach(files::add);
            }
        }
        return files;
    }

    private static String parent(String file) {
        return file.substring(0, Math.max(0, file.lastIndexOf('/')));
    }

    /** With the slash before it. */
    private static String name(String file) {
        return file.substring(parent(file).length());
    }
}
