package dev.growler.tests.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Random partitions, sort orders and properties, none of which may change what the table holds. */
final class Layouts {
    private final Dice dice;
    private final Table table;
    private final Set<Field> sources = new HashSet<>();

    Layouts(Dice dice, Table table) {
        this.dice = dice;
        this.table = table;
    }

    Step create() {
        String plain = "CREATE TABLE t (%s)".formatted(Table.each(table.columns(), Field::definition));
        String partitions = dice.oneIn(4) ? "" : " PARTITIONED BY (%s)".formatted(partitions());
        String order = dice.oneIn(2) ? "" : " SORTED BY (%s)".formatted(order());
        return new Step(
                "%s%s%s TBLPROPERTIES ('format-version' = '%d', %s)"
                        .formatted(plain, partitions, order, table.version(), properties(5)),
                plain);
    }

    Step change() {
        return Step.oursAlone("ALTER TABLE t "
                + switch (dice.below(8)) {
                    case 0, 1, 2 -> "SET PARTITIONED BY (%s)".formatted(partitions());
                    case 3 -> "RESET PARTITIONED BY";
                    case 4 -> "SET SORTED BY (%s)".formatted(order());
                    case 5, 6 -> "SET TBLPROPERTIES (%s)".formatted(properties(2));
                    default ->
                        "SET TBLPROPERTIES ('format-version' = '%d')"
                                .formatted(table.version() < 3 ? table.upgrade() : 3);
                });
    }

    /** Whether files may be partitioned or sorted by the field or by one within it, so that it cannot be dropped. */
    boolean needs(Field field) {
        return sources.contains(field);
    }

    private String partitions() {
        return terms().collect(joining(", "));
    }

    private String order() {
        return terms().map(term -> term + dice.pick("", " DESC", " NULLS LAST", " DESC NULLS FIRST"))
                .collect(joining(", "));
    }

    private Stream<String> terms() {
        List<FieldPath> leaves = dice.some(dice.oneIn(3) ? 2 : 1, table.leaves());
        leaves.forEach(leaf -> sources.addAll(leaf.steps()));
        leaves.forEach(leaf -> table.reserve(leaf.column().name()));
        return leaves.stream().map(leaf -> dice.pick(leaf.scalar().transforms()).formatted(leaf.sql()));
    }

    private String properties(int count) {
        var properties = new ArrayList<>(List.of(
                property("write.target-file-size-bytes", "4000", "30000"),
                property("write.parquet.row-group-size-bytes", "4000", "100000"),
                property("write.parquet.compression-codec", "zstd", "snappy", "uncompressed"),
                property("write.metadata.metrics.default", "full", "truncate(1)", "truncate(16)", "counts", "none"),
                // Not ORC, which cannot hold the last moment of 1969.
                property("write.format.default", "parquet", "parquet", "parquet", "avro"),
                property("commit.manifest.min-count-to-merge", "2", "100")));
        if (table.version() > 1) {
            for (String command : List.of("delete", "update", "merge")) {
                properties.add(property("write." + command + ".mode", "copy-on-write", "merge-on-read"));
            }
        }
        return String.join(", ", dice.some(count, properties));
    }

    private String property(String key, String... values) {
        return "'%s' = '%s'".formatted(key, dice.pick(values));
    }
}
