package dev.growler.tests.interop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every other engine must read of our tables. The right rows are those of a temporary table of DuckDB's. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ReaderContract extends LakeTest {
    /** A table with a fixed column is written by Iceberg's own code, and any other by DuckDB. */
    static final List<Sample> WRITTEN_BY_DUCKDB = Sample.except(Sample.FIXED, Sample.NESTED_FIXED);

    static final String COPY_ON_WRITE = "'write.delete.mode' = 'copy-on-write', 'write.update.mode' = 'copy-on-write',"
            + " 'write.merge.mode' = 'copy-on-write'";

    private static final List<String> CHANGES = List.of(
            "INSERT INTO %s SELECT * REPLACE (id + 100 AS id) FROM samples",
            "UPDATE %s SET id = id + 1000 WHERE id %% 3 = 0",
            "DELETE FROM %s WHERE id %% 4 = 1",
            """
            MERGE INTO %s AS target USING (SELECT * REPLACE (id + 1 AS id) FROM samples) AS s ON target.id = s.id
            WHEN MATCHED AND s.id %% 5 = 0 THEN DELETE
            WHEN MATCHED THEN UPDATE SET *
            WHEN NOT MATCHED THEN INSERT *""",
            "TRUNCATE %s",
            "INSERT INTO %s FROM samples WHERE id > 5");

    abstract Reader reader();

    /** Checks more than the rows of the table {@code t}. */
    void audit() throws IOException {}

    Stream<Arguments> tables() {
        return Stream.of(
                arguments("'format-version' = '2'", WRITTEN_BY_DUCKDB),
                arguments("'format-version' = '3'", WRITTEN_BY_DUCKDB),
                arguments("'format-version' = '1'", WRITTEN_BY_DUCKDB),
                arguments(COPY_ON_WRITE, Sample.except()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("tables")
    void readsEveryTypeAfterEachKindOfStatement(String properties, List<Sample> samples) throws Exception {
        String definition = "TABLE t (%s) TBLPROPERTIES (%s)".formatted(Sample.definitions(samples), properties);
        lake.run("CREATE TEMP TABLE samples AS " + Sample.query(samples));
        lake.run("CREATE TEMP TABLE model AS FROM samples");
        check("CREATE " + definition + " AS FROM samples");
        for (String change : CHANGES) {
            lake.run(change.formatted("model"));
            check(change.formatted("t"));
        }
        lake.run("CREATE OR REPLACE TEMP TABLE model AS SELECT c_string, c_struct, id FROM samples WHERE id < 9");
        check("CREATE OR REPLACE TABLE t AS FROM model");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void readsATableAfterItsUpkeepARestorationAndAnErasure(int version) throws Exception {
        lake.run("CREATE TEMP TABLE model AS SELECT range::INT AS id, 0 AS n FROM range(100)");
        lake.run("CREATE TABLE t PARTITIONED BY (bucket(2, id)) TBLPROPERTIES ('format-version' = '%d') AS FROM model"
                .formatted(version));
        for (int round = 0; round < 9; round++) {
            lake.run("UPDATE t SET n = n + 1 WHERE id %% 20 = %d; UPDATE model SET n = n + 1 WHERE id %% 20 = %1$d"
                    .formatted(round));
        }
        assertThat(lake.query("SELECT count(summary['growler.upkeep']) FROM main.t.snapshots"))
                .containsExactly("1");
        check("ALTER TABLE t CREATE TAG good");
        check("TRUNCATE t; RESTORE TABLE t TO VERSION AS OF 'good'");
        check("ERASE FROM t WHERE id = 7 CASCADE; DELETE FROM model WHERE id = 7");
    }

    @Test
    void filtersEveryTypeByItsBounds() throws Exception {
        lake.run("CREATE TEMP TABLE model AS " + Sample.query(WRITTEN_BY_DUCKDB));
        lake.run("CREATE TABLE t PARTITIONED BY (truncate(3, id)) AS FROM model");
        lake.run("DELETE FROM model WHERE id = 4");
        check("DELETE FROM t WHERE id = 4");
        for (Sample sample : Sample.primitives()) {
            // Iceberg Java compares UUIDs as signed numbers with Parquet's unsigned bounds, and misses rows.
            if (WRITTEN_BY_DUCKDB.contains(sample) && sample != Sample.UUID) {
                checkFilters(sample.column(), sample);
            }
        }
    }

    Stream<Arguments> layouts() {
        return Sample.primitives().stream().map(sample -> arguments(sample, transforms(sample)));
    }

    /** Each transform has a copy of the column to itself, so that a filter prunes through that transform alone. */
    @ParameterizedTest
    @MethodSource("layouts")
    void readsEveryTransform(Sample sample, List<String> transforms) throws Exception {
        var columns = new ArrayList<String>();
        var fields = new ArrayList<String>();
        for (String transform : transforms) {
            columns.add("c" + columns.size());
            fields.add(transform.formatted(columns.get(fields.size())));
        }
        lake.run("CREATE TEMP TABLE model AS FROM (VALUES %s) AS samples(id, %s)"
                .formatted(rows(sample, transforms), String.join(", ", columns)));
        check("CREATE TABLE t (id INTEGER, %s) PARTITIONED BY (%s) AS FROM model"
                .formatted(
                        columns.stream()
                                .map(column -> column + " " + sample.type())
                                .collect(joining(", ")),
                        String.join(", ", fields)));
        for (String column : columns) {
            checkFilters(column, sample);
        }
        // Readers look for a file's deletes in its own partition.
        lake.run("DELETE FROM model WHERE id >= %d".formatted(Sample.ROWS));
        check("DELETE FROM t WHERE id >= %d".formatted(Sample.ROWS));
    }

    static List<String> transforms(Sample sample) {
        var suited = switch (sample) {
            case BOOLEAN, FLOAT, DOUBLE -> Stream.<String>of();
            case TIME, UUID, FIXED -> Stream.of("bucket(1000, %s)");
            case DATE -> Stream.of("bucket(1000, %s)", "year(%s)", "month(%s)", "day(%s)");
            case TIMESTAMP, TIMESTAMPTZ ->
                Stream.of("bucket(1000, %s)", "year(%s)", "month(%s)", "day(%s)", "hour(%s)");
            case STRING, BINARY -> Stream.of("bucket(1000, %s)", "truncate(3, %s)");
            default -> Stream.of("bucket(1000, %s)", "truncate(10, %s)");
        };
        return Stream.concat(Stream.of("%s", "void(%s)"), suited).toList();
    }

    /** Every value twice. */
    private static String rows(Sample sample, List<String> transforms) {
        return IntStream.range(0, 2 * Sample.ROWS)
                .mapToObj(id -> transforms.stream()
                        .map(transform -> sample.literal(
                                leavesItsType(transform, id % Sample.ROWS) ? Sample.ROWS : id % Sample.ROWS))
                        .collect(joining(", ", "(" + id + ", ", ")")))
                .collect(joining(", "));
    }

    /** The smallest number has nothing to round down to, and the hours at either end of time fit no integer. */
    private static boolean leavesItsType(String transform, int row) {
        return (transform.startsWith("truncate(10") && row == 0) || (transform.startsWith("hour") && row < 2);
    }

    private void check(String statement) throws IOException, SQLException {
        lake.run(statement);
        try {
            lake.assertRows("t", "model", reader());
            audit();
        } catch (AssertionError e) {
            throw new AssertionError("After " + statement + "\n" + e.getMessage(), e);
        }
    }

    private void checkFilters(String column, Sample sample) throws IOException, SQLException {
        for (Filter filter : lake.filters("t", column, sample.ordinary())) {
            lake.assertMatches("t", "model", reader(), filter);
        }
    }
}
