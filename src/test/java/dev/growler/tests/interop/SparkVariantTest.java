package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Variants pass between Spark and us. PyIceberg 0.11 cannot load a table that has one. */
class SparkVariantTest extends TurnsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Writers may store values of one shape in columns of their own. */
    static Stream<List<String>> documents() {
        return Stream.of(
                List.of(
                        "1",
                        "-1.5",
                        "true",
                        "\"é😀\"",
                        "[1, [], \"a\", null]",
                        "{}",
                        "{\"b\": {\"c\": null}, \"a\": 2}"),
                List.of("{\"a\": 1, \"b\": [\"x\"]}", "{\"a\": 9007199254740993, \"b\": []}", "{\"é\": 1, \"Z\": 2}"));
    }

    @ParameterizedTest
    @MethodSource("documents")
    void eachEngineRewritesTheOthersVariants(List<String> documents) throws Exception {
        lake.run("CREATE TABLE source (id INT, doc VARCHAR); INSERT INTO source VALUES (-1, NULL)");
        for (int i = 0; i < documents.size(); i++) {
            lake.run("INSERT INTO source VALUES (%d, '%s')".formatted(i, documents.get(i)));
        }
        lake.run("CREATE TABLE t (id INT, v VARIANT) " + properties(3, "merge-on-read"));

        lake.run("INSERT INTO t SELECT id, doc::JSON::VARIANT FROM source");
        assertCopies(1, documents);
        spark.sql(lake, "INSERT INTO t SELECT id, parse_json(doc) FROM source");
        assertCopies(2, documents);
        for (Engine engine : Engine.values()) {
            run(engine, "UPDATE t SET id = id + 100");
            assertCopies(2, documents);
        }
    }

    @Test
    void aNestedVariantIsReadButNotWritten() throws Exception {
        lake.run("CREATE TABLE t (id INT, s STRUCT(v VARIANT)) " + properties(3, "merge-on-read"));
        spark.sql(lake, "INSERT INTO t SELECT 1, named_struct('v', parse_json('[1]'))");

        assertThatThrownBy(() -> lake.run("UPDATE t SET id = 2")).hasMessageContaining("Cannot write column s");
        assertThat(lake.query("SELECT id, s.v::JSON FROM t")).containsExactly("1 [1]");
    }

    private void assertCopies(int copies, List<String> documents) throws IOException, SQLException {
        var expected = new ArrayList<String>();
        for (int i = 0; i < copies; i++) {
            expected.addAll(documents);
            expected.add("\"SQL NULL\"");
        }
        List<String> ours = lake.query("SELECT CASE WHEN v IS NULL THEN '\"SQL NULL\"' ELSE v::JSON END FROM t");
        List<String> sparks = spark.sql(lake, "SELECT coalesce(to_json(v), '\"SQL NULL\"') FROM t").stream()
                .map(row -> (String) row.get(0))
                .toList();
        assertThat(parse(ours)).as("ours").containsExactlyInAnyOrderElementsOf(parse(expected));
        assertThat(parse(sparks)).as("Spark's").containsExactlyInAnyOrderElementsOf(parse(expected));
    }

    private static List<JsonNode> parse(List<String> documents) throws IOException {
        var trees = new ArrayList<JsonNode>();
        for (String document : documents) {
            trees.add(JSON.readTree(document));
        }
        return trees;
    }
}
