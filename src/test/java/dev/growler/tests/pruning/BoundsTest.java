package dev.growler.tests.pruning;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values on which Iceberg's filters and SQL's disagree. */
@Tag("long")
class BoundsTest extends CountingFiles {

    private static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM");

    @ParameterizedTest
    @ValueSource(strings = {"FLOAT", "DOUBLE"})
    void nanIsTheLargestNumber(String type) throws Exception {
        createFilePerValue(type, "'1', '5', 'nan', 'inf', '-inf', NULL");
        assertFilterOpens(3, "x > 2");
        assertFilterOpens(3, "NOT x < 5");
        assertFilterOpens(2, "x < 2");
        assertFilterOpens(1, "x = 5");
        assertEveryComparisonKeepsItsRows("5", "'nan'", "'inf'", "'-inf'");
    }

    @Test
    void nanBesideOtherNumbersIsFound() throws Exception {
        run("CREATE TABLE t (x DOUBLE); INSERT INTO t VALUES (1), ('nan'); INSERT INTO t VALUES (1), (2)");
        assertFilterOpens(1, "x > 100");
        assertEveryComparisonKeepsItsRows("1", "'nan'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"n", "x"})
    void zeroMeansBothZeros(String layout) throws Exception {
        run("CREATE TABLE t (n INT, x DOUBLE) PARTITIONED BY (%s)".formatted(layout));
        run("INSERT INTO t VALUES (1, '-0.0'), (2, -1); INSERT INTO t VALUES (3, 0), (4, 1)");
        assertFilterOpens(2, "x = 0");
        assertFilterOpens(2, "x = '-0.0'");
        assertFilterOpens(3, "x >= 0");
        assertFilterOpens(3, "x <= '-0.0'");
        assertEveryComparisonKeepsItsRows("0", "'-0.0'");
        run("DELETE FROM t WHERE x < 0");
        assertThat(rows("SELECT n FROM t")).containsExactlyInAnyOrder("1", "3", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TIMESTAMP", "TIMESTAMPTZ"})
    void infiniteAndDistantTimesLoseNoRow(String type) throws Exception {
        run("CREATE TABLE t (x %s) PARTITIONED BY (hour(x))".formatted(type));
        run("INSERT INTO t VALUES ('1969-12-31 23:30'), ('2026-01-01')");
        assertFilterOpens(2, "x < 'infinity'");
        assertEveryComparisonKeepsItsRows("'infinity'", "'-infinity'", "'290000-01-01'", "'290000-01-01 (BC)'");
    }

    /** From its second use, a column has bounds for a whole manifest, if each of its files has them. */
    @Test
    void manyManifestsLoseNoRowToTheirBounds() throws Exception {
        run(
                "CREATE TABLE t (n INT, x INT, s VARCHAR) PARTITIONED BY (n) WITH ('commit.manifest-merge.enabled' = 'false', 'format-version' = '3', 'growler.upkeep' = 'off')");
        for (int i = 0; i < 42; i++) {
            run("INSERT INTO t VALUES (0, %d, repeat('é', 20) || %1$d), (1, nullif(-%1$d, -7), chr(200 + %1$d))"
                    .formatted(i * 7));
        }
        run("DELETE FROM t WHERE x = 21; ALTER TABLE t ALTER x TYPE BIGINT; ALTER TABLE t ADD COLUMN y INT DEFAULT 3");

        for (int use = 0; use < 3; use++) {
            for (String filter : List.of(
                    "x = 14",
                    "x = 21",
                    "x < -280",
                    "x IS NULL",
                    "x <> 0",
                    "x IN (7, -287)",
                    "y = 3",
                    "s >= chr(480)",
                    "s = repeat('é', 20) || 7",
                    "s NOT LIKE 'é%' OR x = 7")) {
                assertSameRows(filter);
            }
        }
        // The first INSERT's manifest has no such value, and is no longer opened.
        Files.delete(Path.of(
                rows("SELECT path FROM \"t$manifests\" m JOIN \"t$snapshots\" s ON added_snapshot_id = snapshot_id WHERE parent_id IS NULL")
                        .get(0)
                        .replace("file:", "")));
        assertThat(rows("SELECT x FROM t WHERE x = 287")).containsExactly("287");
    }

    @Test
    void fileOfNullsMatchesNoComparison() throws Exception {
        createFilePerValue("INT", "5, 6, NULL");
        assertFilterOpens(1, "x IS NULL");
        assertFilterOpens(2, "x IS NOT NULL");
        assertFilterOpens(1, "x < 6");
        assertEveryComparisonKeepsItsRows("5", "NULL");
        run("DELETE FROM t WHERE x <> 5");
        assertThat(rows("SELECT n FROM t")).containsExactlyInAnyOrder("1", "3");
    }

    @Test
    void uuidsAreUnsigned() throws Exception {
        List<String> uuids = List.of(uuid('0'), uuid('7'), uuid('8'), uuid('f'));
        run("CREATE TABLE t (x UUID)");
        run("INSERT INTO t VALUES (%s), (%s), (%s), (%s)".formatted(uuids.toArray()));
        assertEveryComparisonKeepsItsRows(uuids.toArray(String[]::new));
        assertChangeOpens(
                1,
                "true",
                "MERGE INTO t USING (SELECT %s::UUID AS x) s ON t.x = s.x WHEN MATCHED THEN DELETE"
                        .formatted(uuid('8')));
    }

    @Test
    void uuidChoosesItsPartition() throws Exception {
        run("CREATE TABLE t (x UUID) PARTITIONED BY (x)");
        run("INSERT INTO t VALUES (%s), (%s), (%s)".formatted(uuid('0'), uuid('8'), uuid('f')));
        assertFilterOpens(1, "x = " + uuid('8'));
        assertFilterOpens(2, "x IN (%s, %s)".formatted(uuid('0'), uuid('f')));
        assertEveryComparisonKeepsItsRows(uuid('8'));
    }

    @Test
    void truncationDoesNotWrapNearTheSmallestNumber() throws Exception {
        run("CREATE TABLE t (x INT) PARTITIONED BY (truncate(10, x))");
        run("INSERT INTO t VALUES (-2147483640), (0), (2147483647)");
        assertFilterOpens(3, "x > -2147483647");
        assertEveryComparisonKeepsItsRows("-2147483648", "-2147483641", "-2147483640", "2147483647", "2147483648");
    }

    @Test
    void textIsOrderedByCodePointAndItsBoundsAreCut() throws Exception {
        createFilePerValue("VARCHAR", "'', 'z', chr(65533), '😀', repeat('é', 40) || 'a', repeat(chr(1114111), 20)");
        assertFilterOpens(2, "x > chr(65533)");
        assertFilterOpens(1, "x = repeat('é', 40) || 'a'");
        assertEveryComparisonKeepsItsRows("''", "'😀'", "repeat('é', 40)", "repeat(chr(1114111), 20)");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 201, 3000})
    void longListStillMeetsTheBounds(int length) throws Exception {
        createFilePerValue("INT", "-5, 0, 100, 5000, 9000");
        assertFilterOpens(
                3,
                IntStream.range(0, length - 1).mapToObj(Integer::toString).collect(joining(", ", "x IN (", ", 9000)")));
    }

    private void assertEveryComparisonKeepsItsRows(String... constants) throws Exception {
        for (String constant : constants) {
            for (String comparison : COMPARISONS) {
                assertSameRows("x %s %s".formatted(comparison, constant));
            }
            assertSameRows("x NOT IN (%s, %s)".formatted(constant, constants[0]));
        }
    }

    private static String uuid(char digit) {
        return "'" + "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx".replace('x', digit) + "'";
    }
}
