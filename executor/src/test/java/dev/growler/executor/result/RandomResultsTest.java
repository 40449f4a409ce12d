package dev.growler.executor.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.executor.Engine;
import dev.growler.executor.Session;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.JsonNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A session's results have the values that DuckDB's own driver gives, and the text that DuckDB casts in SQL. Each type
 * comes alone and nested, in each kind of vector. {@code -Dproperty.seed} chooses the nesting and the number of rows.
 */
class RandomResultsTest {
    private static final long SEED = Long.getLong("property.seed", 1);
    private static final List<Integer> SIZES = List.of(1, 3, 2047, 2048, 2049, 4097);
    private static final TimeZone ORIGINAL_ZONE = TimeZone.getDefault();

    /** Queries that make DuckDB compute a value as a flat vector, a constant, a selection and a join's dictionary. */
    private static final List<String> SHAPES = List.of(
            "SELECT %s FROM range(%d) t(i)",
            "SELECT v FROM (SELECT %s AS v FROM (VALUES (5::BIGINT)) t(i)), range(%d)",
            "SELECT v FROM (SELECT i, %s AS v FROM range(2 * %d) t(i) OFFSET 0) WHERE i %% 2 = 1",
            "SELECT v FROM (SELECT i, %s AS v FROM range(2045, 2052) t(i)) JOIN range(%d) u(n) ON i = 2045 + n %% 7");

    private static Session session;
    private static Duck duck;

    /** The driver's getters are exact only in a zone without gaps. One thread keeps the rows' order. */
    @BeforeAll
    static void open(@TempDir Path warehouse) throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        session = new Engine(null, (cluster, local, workspace, state, adopt, listener) -> local)
                .open(warehouse.toString(), Map.of("threads", "1"));
        duck = new Duck("UTC");
        duck.run("SET threads = 1");
    }

    @AfterAll
    static void close() throws SQLException {
        TimeZone.setDefault(ORIGINAL_ZONE);
        session.close();
        duck.close();
    }

    static Stream<String> queries() {
        var random = new Random(SEED);
        var values = new RandomValues(random);
        return RandomValues.SCALARS.stream().flatMap(scalar -> {
            int offset = random.nextInt(SHAPES.size());
            return IntStream.range(0, SHAPES.size())
                    .mapToObj(shape -> SHAPES.get(shape)
                            .formatted(
                                    values.nest(
                                            scalar,
                                            (shape + offset) % SHAPES.size(),
                                            !SHAPES.get(shape).contains("JOIN")),
                                    SIZES.get(random.nextInt(SIZES.size()))));
        });
    }

    @ParameterizedTest
    @MethodSource("queries")
    void agreesWithDuckDb(String query) throws SQLException {
        var values = new ArrayList<Object>();
        var texts = new ArrayList<String>();
        try (Rows rows =
                session.execute(session.prepare(query).get(0), List.of()).rows().orElseThrow()) {
            if (query.length() % 3 == 0) {
                rows.spool();
            }
            while (rows.next()) {
                values.add(plain(rows.value(0)));
                texts.add(rows.text(0));
            }
        }
        var expected = new ArrayList<Object>();
        for (Object value : duck.objects(query.replace(RandomValues.AS_TEXT, "::VARCHAR"))) {
            expected.add(plain(value));
        }
        assertSame(texts, duck.castInSql(query), query);
        assertSame(values, expected, query);
    }

    private static void assertSame(List<?> actual, List<?> expected, String query) {
        assertThat(actual.size()).as(query).isPositive().isEqualTo(expected.size());
        for (int row = 0; row < actual.size(); row++) {
            if (!Objects.equals(actual.get(row), expected.get(row))) {
                assertThat((Object) actual.get(row))
                        .as("Row %d of %s", row, query)
                        .isEqualTo(expected.get(row));
            }
        }
    }

    /** Our values and the driver's in one form. */
    private static Object plain(Object value) throws SQLException {
        if (value instanceof StructValue struct) {
            for (String name : struct.names()) {
                if (!name.startsWith("element") && !RandomValues.FIELD_NAMES.contains(name)) {
                    return "the garbled name " + name;
                }
            }
            return plain(struct.values());
        } else if (value instanceof Struct struct) {
            return plain(Arrays.asList(struct.getAttributes()));
        } else if (value instanceof Array array) {
            return plain(Arrays.asList((Object[]) array.getArray()));
        } else if (value instanceof Map<?, ?> map) {
            return List.of(plain(new ArrayList<>(map.keySet())), plain(new ArrayList<>(map.values())));
        } else if (value instanceof List<?> list) {
            var elements = new ArrayList<Object>();
            for (Object element : list) {
                elements.add(plain(element));
            }
            return elements;
        } else if (value instanceof Blob blob) {
            return plain(blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        } else if (value instanceof OffsetDateTime instant) {
            return instant.toInstant();
        }
        return value instanceof JsonNode ? value.toString() : value;
    }
}
