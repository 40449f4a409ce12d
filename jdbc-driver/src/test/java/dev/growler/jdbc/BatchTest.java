package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest extends Connected {
    static Stream<Arguments> values() {
        return Stream.of(
                        List.of("BOOLEAN", true, "false", 1),
                        List.of(
                                "BIGINT",
                                (byte) 1,
                                (short) 2,
                                3,
                                Long.MAX_VALUE,
                                "5",
                                BigInteger.TEN,
                                6.5,
                                new BigDecimal("7E+2")),
                        List.of(
                                "DECIMAL(38,3)",
                                new BigDecimal("1.5"),
                                new BigDecimal("-0.0005"),
                                new BigDecimal("12345678901234567890.1"),
                                new BigDecimal("0." + "1".repeat(50)),
                                new BigDecimal("-99999.9"),
                                BigDecimal.ZERO),
                        List.of("DOUBLE", 0.1f, 0.1, -0.0, Double.NaN, Float.NEGATIVE_INFINITY, Long.MAX_VALUE),
                        List.of(
                                "VARCHAR",
                                "it's",
                                "",
                                "a\0b",
                                "😀".repeat(20),
                                1.0,
                                new BigDecimal("1.50"),
                                new BigDecimal("1.5"),
                                UUID.nameUUIDFromBytes(new byte[1]),
                                LocalTime.NOON),
                        List.of("BLOB", new byte[] {0, -1}, new byte[0], "\\x01"),
                        List.of("UUID", new UUID(-1, 1), new UUID(1, -1)),
                        List.of(
                                "DATE",
                                LocalDate.of(1582, 10, 10),
                                LocalDate.of(-5, 1, 1),
                                LocalDate.of(12000, 1, 1),
                                "2026-01-31"),
                        List.of("TIME", LocalTime.of(1, 2, 3, 4_567), LocalTime.MIDNIGHT),
                        List.of(
                                "TIMESTAMP",
                                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1_000),
                                LocalDateTime.of(1969, 1, 1, 0, 0, 0, 1_999),
                                LocalDateTime.of(1500, 1, 1, 0, 0, 0, 1_999),
                                Instant.EPOCH),
                        List.of(
                                "TIMESTAMPTZ",
                                OffsetDateTime.parse("1960-03-29T02:30:00.000001+05:30"),
                                Instant.ofEpochSecond(1, 999),
                                LocalDateTime.of(2026, 3, 29, 2, 30)),
                        List.of("INT[]", List.of(1, 2), "[3]", List.of()),
                        List.of("STRUCT(a INT)", "{a: 1}"))
                .map(list -> Arguments.of(list.get(0), list.subList(1, list.size())));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("values")
    void storesWhatSingleInsertsDoInOneSnapshot(String type, List<Object> values) throws SQLException {
        statement.execute(
                "SET TimeZone = 'Europe/Berlin'; CREATE TABLE t (id INT, v %s); CREATE TEMP TABLE model (id INT, v %s)"
                        .formatted(type, type));
        PreparedStatement batch = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
        PreparedStatement single =
                connection.prepareStatement("INSERT INTO model VALUES (?, CAST(? AS %s))".formatted(type));
        for (int id = 0; id <= 2 * values.size(); id++) {
            for (PreparedStatement insert : List.of(batch, single)) {
                insert.setInt(1, id);
                insert.setObject(2, id % 2 == 0 ? null : values.get(id / 2));
            }
            batch.addBatch();
            single.execute();
        }
        assertThat(batch.executeBatch()).hasSize(2 * values.size() + 1).containsOnly(1);
        assertThat(column("SELECT v FROM t ORDER BY id")).isEqualTo(column("SELECT v FROM model ORDER BY id"));
        assertThat(column("SELECT count(*) FROM \"t$snapshots\"")).containsExactly("1");
    }

    @Test
    void takesExpressionsDefaultsAndSeveralRows() throws SQLException {
        statement.execute(
                "CREATE TABLE t (id INT, name VARCHAR DEFAULT 'none') TBLPROPERTIES ('format-version' = '3')");
        statement.execute("CREATE TABLE names AS SELECT 1 AS id, 'one' AS name");
        assertThat(run(
                        "INSERT INTO t VALUES ($1 * 10, DEFAULT), ($1, (SELECT upper(name) FROM names WHERE id = $1))",
                        1,
                        2))
                .containsExactly(2, 2);
        assertThat(column("SELECT concat(id, name) FROM t ORDER BY id"))
                .containsExactly("1ONE", "2", "10none", "20none");
        assertThat(column("SELECT count(*) FROM \"t$snapshots\"")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"VALUES (? + (SELECT count(*) FROM t))", "SELECT ? + count(*) FROM t"})
    void anEntrySeesThoseBeforeIt(String rows) throws SQLException {
        statement.execute("CREATE TABLE t (id INT)");
        assertThat(run("INSERT INTO t " + rows, 10, 10, 10)).containsExactly(1, 1, 1);
        assertThat(column("FROM t ORDER BY id")).containsExactly("10", "11", "12");
    }

    @Test
    void anExpressionIsWorkedOutForEachEntry() throws SQLException {
        statement.execute("CREATE TABLE t (a VARCHAR, b BIGINT, c UUID)");
        assertThat(run("INSERT INTO t VALUES (coalesce($1, '007'), (SELECT count($1)), (SELECT uuid()))", 5, null))
                .containsExactly(1, 1);
        assertThat(column("SELECT concat_ws(' ', list(a ORDER BY a), list(b ORDER BY a), count(DISTINCT c)) FROM t"))
                .containsExactly("007 5 0 1 2");
        assertThat(column("SELECT count(*) FROM \"t$snapshots\"")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"VALUES (?)", "SELECT ?"})
    void oneBadEntryStoresNone(String rows) throws SQLException {
        statement.execute("CREATE TABLE t (id INT NOT NULL)");
        var failure = (BatchUpdateException)
                assertFails(SqlState.INVALID_CAST, "'two'", () -> run("INSERT INTO t " + rows, "1", "two", "3"));
        assertThat(failure.getUpdateCounts()).isEmpty();
        assertFails(SqlState.NOT_NULL_VIOLATION, "column id", () -> run("INSERT INTO t " + rows, 1, null));
        assertThat(column("FROM t")).isEmpty();
    }

    @Test
    void aTextThatMeetsATimeKeepsItsHalfOfTheDay() throws SQLException {
        statement.execute("CREATE TABLE t (ts TIMESTAMP, n INT)");
        statement.execute("INSERT INTO t SELECT TIMESTAMP '2024-01-31' + INTERVAL (range) HOUR, 0 FROM range(24)");
        String update = "UPDATE t SET n = 1 WHERE ts = ?";
        assertFails(SqlState.INVALID_TEXT, "AM or PM", () -> run(update, "2024-01-31 02:00", "2024-01-31 1:00 PM"));
        assertThat(run(update, "2024-01-31 13:00", "2024-01-31 02:00")).containsExactly(1, 1);
        run(
                "MERGE INTO t USING (SELECT ? AS ts) AS s ON t.ts = s.ts WHEN MATCHED THEN UPDATE SET n = 1",
                "2024-01-31 3:00 PM",
                "2024-01-31 12:00 AM");
        assertThat(column("SELECT hour(ts) FROM t WHERE n = 1 ORDER BY 1")).containsExactly("0", "2", "13", "15");
    }

    @Test
    void joinsAnOpenTransaction() throws SQLException {
        statement.execute("CREATE TABLE t (id INT)");
        connection.setAutoCommit(false);
        run("INSERT INTO t VALUES (?)", 1, 2);
        assertThat(column("FROM t")).hasSize(2);
        connection.rollback();
        assertThat(column("FROM t")).isEmpty();
    }

    private int[] run(String sql, Object... values) throws SQLException {
        PreparedStatement insert = connection.prepareStatement(sql);
        for (Object value : values) {
            insert.setObject(1, value);
            insert.addBatch();
        }
        return insert.executeBatch();
    }
}
