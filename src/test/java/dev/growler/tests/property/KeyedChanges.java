package dev.growler.tests.property;

import java.util.Set;
import java.util.stream.Stream;

/**
 * A random table with keys, a default, a CHECK and a generated column, and random changes to it, each with a RETURNING. No proposed
 * row has NULL in a key that ON CONFLICT is about, as DuckDB then loses all such rows but one.
 */
final class KeyedChanges {
    static final String ROW = "CAST((a, b, code, n, twice) AS VARCHAR)";

    private final Dice dice;
    private final Scalar type;
    private final String key;
    private final boolean hasUnique;

    KeyedChanges(Dice dice) {
        this.dice = dice;
        this.type = dice.pick(Stream.of(Scalar.values())
                .filter(scalar -> !Set.of(Scalar.FLOAT, Scalar.DOUBLE, Scalar.TIMESTAMP_NS)
                        .contains(scalar))
                .toList());
        this.key = dice.pick("a", "a, b");
        this.hasUnique = dice.oneIn(2);
    }

    Step create() {
        String plain =
                "CREATE TABLE t (a %s, b INT DEFAULT 1 + 0, code INT%s, n INT DEFAULT 3 CHECK (n < 9), twice INT GENERATED ALWAYS AS (n * 2), PRIMARY KEY (%s))"
                        .formatted(type.sql(), hasUnique ? " UNIQUE" : "", key);
        String mode = dice.pick("copy-on-write", "merge-on-read");
        return new Step(
                "%s %s TBLPROPERTIES ('format-version' = '%s', 'write.update.mode' = '%s', 'write.merge.mode' = '%4$s', 'write.metadata.metrics.default' = '%s')"
                        .formatted(
                                plain,
                                dice.pick(
                                        "",
                                        "PARTITIONED BY (twice)",
                                        "PARTITIONED BY (%s)"
                                                .formatted(dice.pick(type.transforms())
                                                        .formatted("a"))),
                                dice.pick("2", "3"),
                                mode,
                                dice.pick("full", "truncate(1)", "truncate(16)", "none")),
                plain);
    }

    String next() {
        String columns = "(a, b, code, n)";
        String change = switch (dice.below(10)) {
            case 0 -> "INSERT INTO t VALUES " + rows(true);
            case 1 -> "INSERT INTO t (a, code) VALUES (%s, NULL)".formatted(type.present(dice));
            case 2 -> "INSERT INTO t %s VALUES %s ON CONFLICT (%s) DO NOTHING".formatted(columns, rows(true), key);
            case 3 -> "INSERT OR IGNORE INTO t VALUES " + dice.list(1, hasUnique ? 1 : 4, () -> row(true));
            case 4, 5 ->
                "INSERT INTO t %s VALUES %s ON CONFLICT (%s) DO UPDATE SET n = %s%s"
                        .formatted(
                                columns,
                                rows(true),
                                key,
                                dice.pick("excluded.n", "n + excluded.n", "t.n - 1"),
                                dice.pick("", " WHERE t.n <> excluded.n", " WHERE code > 5"));
            case 6 ->
                hasUnique
                        ? "UPDATE t SET code = %s WHERE %s".formatted(code(), filter())
                        : "INSERT OR REPLACE INTO t (a, b, %s) VALUES (%s, %d, 4)"
                                .formatted(dice.pick("n", "code"), type.present(dice), dice.below(3));
            case 7 ->
                "UPDATE t SET %s WHERE %s"
                        .formatted(
                                dice.pick("n = n + 2", "n = DEFAULT", "b = 2", "a = " + type.present(dice)), filter());
            case 8 -> "DELETE FROM t WHERE " + filter();
            default ->
                "MERGE INTO t USING (VALUES %s) s%s USING (%s) WHEN MATCHED AND t.n > 4 THEN DELETE WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT VALUES (s.a, s.b, s.code, DEFAULT)"
                        .formatted(row(false), columns, key);
        };
        return change + " RETURNING " + (change.startsWith("MERGE") ? "merge_action || " : "")
                + "CAST((a, b, code, n) AS VARCHAR)";
    }

    private String rows(boolean takesDefault) {
        return dice.list(1, 3, () -> row(takesDefault));
    }

    private String row(boolean takesDefault) {
        return "(%s, %d, %s, %s)"
                .formatted(
                        type.present(dice),
                        dice.below(3),
                        code(),
                        takesDefault && dice.oneIn(4) ? "DEFAULT" : dice.below(10));
    }

    private String code() {
        return dice.oneIn(4) ? "NULL::INT" : String.valueOf(dice.below(30));
    }

    private String filter() {
        return dice.pick(
                "a = " + type.present(dice),
                "a >= " + type.present(dice) + " AND b = 1",
                "twice = " + 2 * dice.below(9));
    }
}
