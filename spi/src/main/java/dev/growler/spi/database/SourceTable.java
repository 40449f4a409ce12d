package dev.growler.spi.database;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table or collection of a source.
 *
 * @param version changes whenever its rows may have changed in a way that the log does not tell. A second word, if it
 *     has one, is for changes that leave its columns and keys as they are
 * @param key the indexes of the key's columns, if it has one
 */
public record SourceTable(
        String schema, String name, String version, Shape shape, List<SourceColumn> columns, List<Integer> key) {
    public enum Shape {
        /** It has declared columns. */
        COLUMNS,
        /** Each document is one value. */
        DOCUMENTS,
        /** Documents' fields are its columns. It gains more as documents are read, and their types widen. */
        FIELDS
    }

    /** The version of a view, and of whatever else has rows whose changes the source does not follow. */
    public static final String VIEW = "view";

    public boolean isView() {
        return version.equals(VIEW);
    }

    public SourceTable withVersion(String other) {
        return new SourceTable(schema, name, other, shape, columns, key);
    }

    public String fullName() {
        return schema + "." + name;
    }

    /** Whether the column holds dates or timestamps. */
    public boolean isTime(String name) {
        return columns.stream()
                .anyMatch(column -> column.name().equals(name) && column.type().matches("DATE|TIMESTAMP[ A-Z]*"));
    }

    /** A table of documents, taken apart, with the fields that are known so far. */
    public SourceTable withFields(List<SourceColumn> fields) {
        return new SourceTable(
                schema,
                name,
                version,
                Shape.FIELDS,
                Stream.concat(key.stream().map(columns::get), fields.stream()).toList(),
                key);
    }

    /** Whether what was stored of an earlier state of it is still right. */
    public boolean onlyAddsTo(SourceTable earlier) {
        return columns.size() >= earlier.columns.size()
                && IntStream.range(0, earlier.columns.size())
                        .allMatch(i -> columns.get(i)
                                .type()
                                .equals(earlier.columns.get(i).type()));
    }
}
