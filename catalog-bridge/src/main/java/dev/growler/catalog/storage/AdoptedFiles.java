package dev.growler.catalog.storage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;

/**
 * The list of the files that a table has adopted, and must never delete. It outlives their snapshots, so the table's
 * properties hold it. When the table is purged, a file in its folder goes on protecting those that lie there.
 */
public final class AdoptedFiles {
    /** In format 1, the list is such a file from the start, and this property names it. */
    public static final String FILE_PROPERTY = "growler.adopted-files";

    public static final String FOLDER = "_adopted";

    private static final PackedProperty LIST = new PackedProperty("adopted-files");

    private AdoptedFiles() {}

    public static boolean exist(TableMetadata table) {
        return LIST.isIn(table.properties()) || fileOf(table).isPresent();
    }

    public static Optional<String> fileOf(TableMetadata table) {
        return Optional.ofNullable(table.properties().get(FILE_PROPERTY));
    }

    public static Set<String> read(TableMetadata table, FileIO io) {
        var all = new TreeSet<>(inProperties(table));
        fileOf(table).ifPresent(file -> all.addAll(FileLists.read(file, io)));
        return all;
    }

    public static List<String> inProperties(TableMetadata table) {
        return LIST.read(table.properties()).stream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText)
                .toList();
    }

    public static TableMetadata with(Collection<String> more, TableMetadata table, FileIO io) {
        var all = new TreeSet<>(read(table, io));
        all.addAll(more);
        return TableMetadata.buildFrom(LIST.write(JsonUtil.mapper().valueToTree(all), table))
                .removeProperties(Set.of(FILE_PROPERTY))
                .build();
    }

    /** Makes these the whole list. */
    public static void write(Collection<String> locations, Map<String, String> properties) {
        properties.remove(FILE_PROPERTY);
        LIST.write(JsonUtil.mapper().valueToTree(locations), properties);
    }

    /** A list that cannot be read stays named, and so keeps the table from deleting files, but not from being written. */
    public static TableMetadata migrated(TableMetadata table, FileIO io) {
        try {
            return fileOf(table).isPresent() ? with(List.of(), table, io) : table;
        } catch (NotFoundException | UncheckedIOException e) {
            return table;
        }
    }

    /** For a table that is being purged. */
    public static void leaveList(TableMetadata table, FileIO io) {
        var paths = new RealPaths();
        List<String> folders = TableFolders.of(table).stream().map(paths::of).toList();
        List<String> inside = read(table, io).stream()
                .filter(file -> folders.stream().anyMatch(folder -> RealPaths.isInside(paths.of(file), folder)))
                .toList();
        if (!inside.isEmpty()) {
            FileLists.write(inside, LocationUtil.stripTrailingSlash(table.location()) + "/" + FOLDER, io);
        }
    }
}
