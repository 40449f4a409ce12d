package dev.growler.catalog.storage;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** The folders into which a table writes. */
public final class TableFolders {
    /** With the older names of {@code write.data.path}. */
    public static final List<String> PROPERTIES = List.of(
            TableProperties.WRITE_DATA_LOCATION,
            TableProperties.WRITE_METADATA_LOCATION,
            "write.object-storage.path",
            "write.folder-storage.path");

    private TableFolders() {}

    /** The usual two are named too, as they may be links to another disk. */
    public static List<String> of(TableMetadata table) {
        return Stream.concat(Stream.of(table.location()), written(table).stream())
                .toList();
    }

    /** Those that take its data and metadata files. */
    public static List<String> written(TableMetadata table) {
        return Stream.concat(
                        Stream.of(table.location() + "/data", table.location() + "/metadata"),
                        PROPERTIES.stream()
                                .flatMap(key ->
                                        Stream.ofNullable(table.properties().get(key))))
                .toList();
    }

    /** The same properties, with absolute folders. A relative one would mean another place to each reader. */
    public static Map<String, String> madeAbsolute(Map<String, String> properties) {
        var absolute = new LinkedHashMap<>(properties);
        PROPERTIES.forEach(key -> absolute.computeIfPresent(key, (same, folder) -> madeAbsolute(folder)));
        return absolute;
    }

    /** A location that is absolute already keeps its spelling. */
    public static String madeAbsolute(String folder) {
        boolean isRelative = !folder.isBlank()
                && LocalPaths.isLocal(folder)
                && !LocalPaths.path(folder).isAbsolute();
        return isRelative ? Locations.absolute(folder) : folder;
    }

    static List<String> usual(String location) {
        return List.of(location, location + "/data", location + "/metadata");
    }
}
