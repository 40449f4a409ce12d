package dev.growler.tests.interop;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each engine changes rows that the other has written or deleted, in every type that Spark has. */
class SparkChangesTest extends TurnsTest {
    private static final List<Sample> SPARKS_OWN =
            Sample.except(Sample.TIME, Sample.UUID, Sample.FIXED, Sample.NESTED_FIXED);
    private static final List<Sample> OTHERS =
            List.of(Sample.DOUBLE, Sample.DECIMAL38, Sample.DATE, Sample.TIMESTAMPTZ, Sample.BINARY);
    private static final String LAYOUT = "PARTITIONED BY (bucket(2, c_string), truncate(1000, id))";

    private int turns;

    @ParameterizedTest
    @CsvSource({
        "2, merge-on-read, GROWLER",
        "2, copy-on-write, SPARK",
        "3, merge-on-read, SPARK",
        "3, copy-on-write, GROWLER"
    })
    @Tag("slow")
    void everyStatementByEitherEngine(int version, String mode, Engine first) throws Exception {
        Engine second = first.other();
        createSamples(SPARKS_OWN);
        turn(
                first,
                "CREATE TABLE t USING iceberg %s %s AS SELECT * FROM samples"
                        .formatted(LAYOUT, properties(version, mode)),
                "CREATE TEMP TABLE model AS FROM samples");
        turn(second, "INSERT INTO @ " + shifted(100));
        turn(first, "DELETE FROM @ WHERE id % 7 = 1");
        turn(second, "DELETE FROM @ WHERE id % 7 = 2 OR c_date < DATE '1000-01-01'");
        turn(first, "UPDATE @ SET id = id + 1000 WHERE id % 5 = 0");
        turn(second, "UPDATE @ SET c_string = c_string || 'é', c_boolean = NOT c_boolean WHERE id % 2 = 0");
        turn(first, merge(3));
        turn(second, merge(104));
    }

    /** The delete file has two row groups. */
    @ParameterizedTest
    @ValueSource(strings = {"zstd", "gzip", "snappy", "lz4", "uncompressed"})
    void ourDeleteFilesInEveryCodec(String codec) throws Exception {
        lake.run("""
            CREATE TEMP TABLE model AS SELECT range::INT AS id FROM range(130000);
            CREATE TABLE t TBLPROPERTIES ('write.delete.parquet.compression-codec' = '%s') AS FROM model""".formatted(codec));
        turn(Engine.GROWLER, "DELETE FROM @ WHERE id % 1000 <> 7");
    }

    /** Spark takes these as text and bytes, in a table that has them already. */
    @Test
    void uuidAndFixed() throws Exception {
        List<Sample> samples = List.of(Sample.UUID, Sample.FIXED, Sample.NESTED_FIXED);
        createSamples(samples);
        turn(
                Engine.GROWLER,
                "CREATE TABLE t (%s) AS FROM samples".formatted(Sample.definitions(samples)),
                "CREATE TEMP TABLE model AS FROM samples");
        turn(Engine.SPARK, "UPDATE @ SET id = id + 100 WHERE id % 2 = 0");
        turn(Engine.GROWLER, "UPDATE @ SET id = id + 100 WHERE id % 3 = 0");
    }

    /** Both engines write the same rows, so each also prunes by the other's bounds. */
    @Test
    void filtersOnEveryType() throws Exception {
        createSamples(SPARKS_OWN);
        lake.run("CREATE TABLE t PARTITIONED BY (truncate(4, id)) AS FROM samples");
        lake.run("CREATE TEMP TABLE model AS FROM samples");
        turn(Engine.SPARK, "INSERT INTO @ " + shifted(100));
        for (Sample sample : SPARKS_OWN.stream().filter(Sample::isPrimitive).toList()) {
            for (Filter filter : lake.filters("t", sample.column(), sample.ordinary())) {
                lake.assertMatches("t", "model", spark, filter);
            }
        }
    }

    /** One of the filters on a partition's source, and one on another column, each in its turn. */
    @Override
    List<Filter> filters() throws SQLException {
        turns++;
        var filters = new ArrayList<Filter>();
        for (Sample sample : List.of(Sample.STRING, OTHERS.get(turns % OTHERS.size()))) {
            if (lake.table("t").schema().findField(sample.column()) != null) {
                List<Filter> all = lake.filters("t", sample.column(), sample.ordinary());
                filters.add(all.get(turns % all.size()));
            }
        }
        return filters;
    }

    /** Spark reads the stored table, and we the temporary one that hides it. */
    private void createSamples(List<Sample> samples) throws SQLException {
        lake.run("CREATE TABLE samples AS " + Sample.query(samples));
        lake.run("CREATE TEMP TABLE samples AS " + Sample.query(samples));
    }

    private static String shifted(int distance) {
        return "SELECT id + %d AS id, %s FROM samples"
                .formatted(distance, SPARKS_OWN.stream().map(Sample::column).collect(joining(", ")));
    }

    private static String merge(int distance) {
        return """
                MERGE INTO @ AS target USING (%s) AS s ON target.id = s.id
                WHEN MATCHED AND s.id %% 4 = 0 THEN DELETE
                WHEN MATCHED THEN UPDATE SET *
                WHEN NOT MATCHED THEN INSERT *
                WHEN NOT MATCHED BY SOURCE AND target.id > 1000 THEN UPDATE SET c_int = 7""".formatted(shifted(distance));
    }
}
