package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.growler.common.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PreparedStatementTest extends Connected {
    static Stream<Arguments> values() {
        return Stream.of(
                arguments(null, "NULL"),
                arguments(true, "true"),
                arguments(Long.MIN_VALUE, "-9223372036854775808"),
                arguments(BigInteger.TEN.pow(20), "100000000000000000000"),
                arguments(0.1, "0.1::DOUBLE"),
                arguments(new BigDecimal("-12.340"), "-12.34"),
                arguments("it's; --", "'it''s; --'"),
                arguments('c', "'c'"),
                arguments(new byte[] {0, -1}, "'\\x00\\xFF'::BLOB"),
                arguments(new UUID(-1, 1), "UUID 'ffffffff-ffff-ffff-0000-000000000001'"),
                arguments(LocalDate.of(2026, 3, 8), "DATE '2026-03-08'"),
                arguments(LocalTime.of(1, 2, 3, 4_000), "TIME '01:02:03.000004'"),
                arguments(LocalDateTime.parse("2026-03-08T02:30:00.5"), "TIMESTAMP '2026-03-08 02:30:00.5'"),
                arguments(Instant.ofEpochSecond(60), "TIMESTAMPTZ '1970-01-01 00:01:00+00'"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void bindsAValue(Object value, String literal) throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ? IS NOT DISTINCT FROM " + literal);
        query.setObject(1, value);
        assertThat(column(query.executeQuery())).containsExactly("true");
    }

    @Test
    void bindsATimeWithOffsetAsText() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ?::TIMETZ");
        query.setObject(1, OffsetTime.parse("01:02+03:30"));
        assertThat(column(query.executeQuery())).containsExactly("01:02:00+03:30");
    }

    @Test
    void convertsToTheTypeThatIsNamed() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT concat_ws(' ', ? + 1, ? + 1, length(?))");
        query.setObject(1, "41", Types.INTEGER);
        query.setObject(2, "2026-01-31", JDBCType.DATE);
        query.setObject(3, 1234, Types.VARCHAR);
        assertThat(column(query.executeQuery())).containsExactly("42 2026-02-01 4");
    }

    @Test
    void aBatchKeepsEachEntrysOwnValues() throws SQLException {
        statement.execute("CREATE TABLE t (id INT, data BLOB)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
        var reused = new byte[1];
        for (int id = 0; id < 3; id++) {
            reused[0] = (byte) ('a' + id);
            insert.setInt(1, id);
            insert.setBytes(2, reused);
            insert.addBatch();
        }
        assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
        assertThat(column("SELECT id || decode(data) FROM t ORDER BY id")).containsExactly("0a", "1b", "2c");
    }

    @Test
    void refusesMissingAndUnknownParameters() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ?, ?");
        query.setInt(1, 1);
        assertFails(SqlState.WRONG_PARAMETERS, "Parameter 2 has no value", query::execute);
        assertFails(SqlState.INVALID_INDEX, "no parameter 3: they count from 1 to 2", () -> query.setInt(3, 1));
        query.setNull(2, Types.INTEGER);
        assertThat(column(query.executeQuery())).containsExactly("1");
        query.clearParameters();
        assertFails(SqlState.WRONG_PARAMETERS, "Parameter 1 has no value", query::execute);
    }

    @Test
    void aRefusedValueUnsetsTheOneBeforeIt() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ?");
        query.setInt(1, 1);
        assertFails(SqlState.NOT_SUPPORTED, "java.lang.Object", () -> query.setObject(1, new Object()));
        assertFails(SqlState.WRONG_PARAMETERS, "Parameter 1 has no value", query::execute);
    }
}
