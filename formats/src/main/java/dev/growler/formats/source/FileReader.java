package dev.growler.formats.source;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.spi.topic.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.types.Type;

/** Reads the files that users load. Whatever it makes lasts until the statement ends. */
public interface FileReader {
    /** What the table that gets the rows wants of a column. */
    interface Wanted {
        /**
         * The path is a column's name and those of the fields below it, as the file has them, with {@code element}
         * for a list's items. The type may be nested too.
         */
        Optional<Type> typeOf(List<String> path);

        default Use useOf(List<String> path) {
            return Use.DATA;
        }

        /**
         * The names for the keys of the JSON objects at a path, no two of which match. A reader asks from the top down,
         * and has these names in its paths.
         */
        List<String> namesOf(List<String> parent, List<Key> keys);
    }

    /** A JSON key as it is written, and the name that it would have by itself. */
    record Key(String text, String name) {}

    /** What a load does with a field. Where the table wants no type, a few stray values must not undo that. */
    enum Use {
        DATA,
        /** Its fields are the row. */
        ENVELOPE,
        /** Rows are ranked by it. */
        ORDER
    }

    /** Whether rows have a field. That may be unknown if they share a line with others. */
    enum Presence {
        ABSENT,
        UNKNOWN,
        PRESENT
    }

    /** Some of one partition's messages, and what users see as their file. */
    record Messages(String name, List<Topic.Message> messages) {}

    /** The rows that have one of these texts at a path of keys. A reader may leave them out, and their fields with them. */
    record Unwanted(List<String> path, Set<String> values) {}

    /**
     * What to read, and as what.
     *
     * @param widen whether a column whose values do not fit its wanted type may have one that Iceberg can promote that to
     */
    record Request(List<Path> files, FileOptions options, Wanted wanted, boolean widen, Optional<Unwanted> unwanted) {}

    /** For each file, a fingerprint of its bytes. The statement fails if one changes before it ends. */
    List<Fingerprint> checksums(List<Path> files);

    Input read(Request request);

    /**
     * Whether some rows of a file, all of which are NULL at these paths of keys, have the fields at all.
     *
     * @param rowsByLine how many of those rows start on each line. It is asked only for JSON, the one format in which each row brings its own fields
     */
    Map<List<String>, Presence> presence(
            Path file, FileOptions options, Set<List<String>> paths, Supplier<Map<Long, Integer>> rowsByLine);

    /** Reads messages as the rows of JSON files, with their offsets for lines. The request names no file. */
    Input read(List<Messages> messages, Request request);
}
