package dev.growler.tests.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What the generators know of the table {@code t}: its columns and its format version, but none of its rows. */
final class Table {
    /** Few, so that a dropped name soon comes back. Some are keywords, or names that DuckDB's Parquet reader has. */
    private static final List<String> NAMES =
            List.of("a", "b", "c1", "c2", "date", "value", "file_index", "filename", "Größe", "x y", "select", "pos");

    private final Dice dice;
    private final Set<String> reserved = new HashSet<>();
    private final List<Field> columns = new ArrayList<>();
    private int spares;
    private int version;

    Table(Dice dice) {
        this.dice = dice;
        this.version = dice.pick(List.of(1, 2, 2, 3, 3));
        columns.add(new Field("id", Scalar.INTEGER));
        for (int i = dice.between(2, 4); i > 0; i--) {
            Field column = newField(columns, 2);
            column.setRequired(dice.oneIn(10));
            columns.add(column);
        }
    }

    int version() {
        return version;
    }

    int upgrade() {
        return ++version;
    }

    /** In the order of DuckDB's table. Alterations change this list. */
    List<Field> columns() {
        return columns;
    }

    List<FieldPath> paths() {
        return columns.stream()
                .flatMap(column -> new FieldPath(List.of(column)).andBelow())
                .toList();
    }

    List<FieldPath> leaves() {
        return paths().stream().filter(FieldPath::isLeaf).toList();
    }

    /** An expression that prints the row with this alias. Zero has no sign, as DuckDB's UPDATE may keep the old one. */
    String rowText(String row) {
        return "regexp_replace(CAST({%s} AS VARCHAR), '-0\\.0\\b', '0.0', 'g')"
                .formatted(each(columns, column -> "%s: %s.%1$s".formatted(column.sql(), row)));
    }

    Field newField(List<Field> siblings, int depth) {
        return new Field(freeName(siblings), newType(depth));
    }

    String freeName(List<Field> siblings) {
        List<String> free = NAMES.stream()
                .filter(name -> !reserved.contains(name)
                        && siblings.stream().noneMatch(field -> field.name().equals(name)))
                .toList();
        return free.isEmpty() ? "spare" + spares++ : dice.pick(free);
    }

    /** A partition field keeps its name for good, and no other column may take it. */
    void reserve(String name) {
        reserved.add(name);
    }

    static String each(List<Field> fields, Function<Field, String> text) {
        return fields.stream().map(text).collect(joining(", "));
    }

    private Type newType(int depth) {
        if (depth == 0 || !dice.oneIn(3)) {
            Scalar scalar = dice.pick(List.of(Scalar.values()));
            return scalar == Scalar.TIMESTAMP_NS && version < 3 ? Scalar.TIMESTAMPTZ : scalar;
        }
        return switch (dice.below(4)) {
            case 0 -> new Type.ListOf(new Field("element", newType(depth - 1)));
            case 1 -> new Type.MapOf(new Field("value", newType(depth - 1)));
            default -> {
                var fields = new ArrayList<Field>();
                for (int i = dice.between(1, 2); i > 0; i--) {
                    fields.add(newField(fields, depth - 1));
                }
                yield new Type.Struct(fields);
            }
        };
    }
}
