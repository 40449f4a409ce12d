package dev.growler.executor.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The text of every value is DuckDB's own cast, whether it streams or was spooled. */
class TextTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York", "Asia/Kathmandu"})
    void extremesOfEveryType(String zone) throws SQLException {
        assertTextIsCast(zone, "FROM test_all_types()");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DATE 'infinity', DATE '-infinity', DATE '0001-01-01' - 1, DATE '1582-10-10', DATE '10000-01-01'",
                "'infinity'::TIMESTAMP, '-infinity'::TIMESTAMPTZ, 'infinity'::TIMESTAMP_S, '-infinity'::TIMESTAMP_NS",
                "TIMESTAMPTZ '1800-01-01 00:00:00+00', TIMESTAMPTZ '2026-11-01 05:30:00+00', TIMESTAMPTZ '0044-03-15 (BC)'",
                "'nan'::DOUBLE, '-inf'::FLOAT, '-0.0'::DOUBLE, 2e23, 1e15, 1e16, 1e-5, 5e-324, 0.1::FLOAT",
                "0.5::DECIMAL(1,1), -0.05::DECIMAL(2,2), 0::DECIMAL(38,38), 0::DECIMAL(9,7), 100::DECIMAL(3,0)",
                "INTERVAL '-1 year 2 days -3.5 seconds', '\\xFFa\\x27'::BLOB, '{\"a\": 1}'::JSON, NULL",
                "['a, b', '', 'NULL', ' c', 'it''s'], {'a b': [MAP {'k=': NULL}]}, (1,), [DATE '2020-01-01']::VARIANT"
            })
    void awkwardValues(String values) throws SQLException {
        assertTextIsCast("America/New_York", "SELECT " + values);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i / 7, (i / 7)::FLOAT, (i * 0.001)::DECIMAL(9,3), (-i * 0.01)::DECIMAL(38,20), md5(i::TEXT)::UUID",
                "DATE '0001-01-01' + (i * 1009 - 500000)::INT, make_timestamp(i * 98765432101234 - 1e17::BIGINT)",
                "make_timestamp_ns(i * 1234567890123450 - 4e18::BIGINT), (i * 0.0001 - 0.5)::DECIMAL(4,4)",
                "make_timestamp(i * 1001000)::TIMESTAMP_MS, make_timestamp(-i * 1e13::BIGINT)::TIMESTAMP_S",
                "to_timestamp(i * 987654.25), nullif(i % 3, 0), CASE WHEN i % 2 = 1 THEN range(i % 5) END, 1.5"
            })
    void valuesOverSeveralChunks(String values) throws SQLException {
        assertTextIsCast("Australia/Lord_Howe", "SELECT " + values + " FROM range(7000) t(i)");
    }

    private static void assertTextIsCast(String zone, String sql) throws SQLException {
        try (var duck = new Duck(zone)) {
            List<String> expected = duck.castInSql(sql);
            assertThat(expected).isNotEmpty();
            assertThat(texts(duck.query(sql))).as("streamed").isEqualTo(expected);

            Rows spooled = duck.query(sql);
            spooled.spool();
            assertThat(texts(spooled)).as("spooled").isEqualTo(expected);
        }
    }

    private static List<String> texts(Rows rows) {
        var texts = new ArrayList<String>();
        try (rows) {
            while (rows.next()) {
                for (int i = 0; i < rows.columns().size(); i++) {
                    texts.add(rows.text(i));
                }
            }
        }
        return texts;
    }
}
