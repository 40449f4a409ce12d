package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import dev.growler.jdbc.value.SqlTimes;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The same answers under any zone of the JVM. */
@ParameterizedClass
@ValueSource(strings = {"UTC", "America/New_York", "Pacific/Kiritimati"})
class DateAndTimeTest extends Connected {
    private final TimeZone originalZone = TimeZone.getDefault();
    private final Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    private final String jvmZone;

    DateAndTimeTest(String jvmZone) {
        this.jvmZone = jvmZone;
    }

    @BeforeEach
    void setZone() {
        TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
    }

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(originalZone);
    }

    @Test
    void legacyClassesPrintWhatIsStored() throws SQLException {
        ResultSet row = row("SELECT DATE '1500-02-03', TIME '04:05:06', TIMESTAMP_NS '1969-07-20 20:17:40.000000001'");
        assertThat(row.getDate(1)).hasToString("1500-02-03");
        assertThat(row.getTime(2)).hasToString("04:05:06");
        assertThat(row.getTimestamp(3)).hasToString("1969-07-20 20:17:40.000000001");
        assertThat(row.getDate(3)).isEqualTo(Date.valueOf("1969-07-20"));
    }

    @Test
    void aCalendarPlacesAPlainTimestampButNotAnInstant() throws SQLException {
        ResultSet row = row("SELECT TIMESTAMP '2026-03-08 02:30:00', TIMESTAMPTZ '2026-11-01 06:30:00+00'");
        Instant instant = Instant.parse("2026-11-01T06:30:00Z");
        assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo(LocalDateTime.parse("2026-03-08T02:30"));
        assertThat(row.getTimestamp(1, tokyo).toInstant()).isEqualTo("2026-03-07T17:30:00Z");
        assertThat(row.getTimestamp(2).toInstant()).isEqualTo(instant);
        assertThat(row.getTimestamp(2, tokyo).toInstant()).isEqualTo(instant);
        assertThat(row.getObject(2, Instant.class)).isEqualTo(instant);
        assertFails(SqlState.INVALID_CAST, "TIMESTAMP does not convert", () -> row.getObject(1, OffsetDateTime.class));
    }

    @Test
    void settersBindTheClockUnlessTheTypeHasAZone() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT concat_ws('|', ?, ?, ?, ?, epoch(?))");
        query.setDate(1, Date.valueOf("2026-01-02"));
        query.setTime(2, Time.valueOf("03:04:05"));
        query.setTimestamp(3, Timestamp.valueOf("2026-01-02 03:04:05.000006"));
        query.setTimestamp(4, Timestamp.from(Instant.EPOCH), tokyo);
        query.setObject(5, Timestamp.from(Instant.ofEpochSecond(60)), Types.TIMESTAMP_WITH_TIMEZONE);
        assertThat(column(query.executeQuery()))
                .containsExactly("2026-01-02|03:04:05|2026-01-02 03:04:05.000006|1970-01-01 09:00:00|60.0");
    }

    @Test
    void infinityAndAntiquitySurviveTheLegacyClasses() throws SQLException {
        ResultSet row = row("SELECT DATE 'infinity', TIMESTAMP '-infinity', DATE '0044-03-15 (BC)'");
        SqlTimes times = SqlTimes.in(null);
        assertThat(times.toLocalDate(row.getDate(1))).isEqualTo(LocalDate.MAX);
        assertThat(times.toLocalDateTime(row.getTimestamp(2))).isEqualTo(LocalDateTime.MIN);
        assertThat(times.toLocalDate(row.getDate(3))).isEqualTo(LocalDate.of(-43, 3, 15));
    }

    @Test
    void whatTheLegacyClassesCannotHoldIsKeptAllTheSame() throws SQLException {
        String stored = "2026-03-08 02:30:00.5|1994-12-31|1582-10-10|01:02:03.000004|infinity|-infinity";
        ResultSet row = row("SELECT TIMESTAMP '%s', DATE '%s', DATE '%s', TIME '%s', DATE '%s', TIMESTAMPTZ '%s'"
                .formatted((Object[]) stored.split("\\|")));
        PreparedStatement query = connection.prepareStatement("SELECT concat_ws('|', ?, ?, ?, ?, ?, ?)");
        for (int i = 1; i <= 6; i++) {
            query.setObject(i, row.getObject(i));
        }
        assertThat(column(query.executeQuery())).containsExactly(stored);
        for (int i = 1; i <= 4; i++) {
            assertThat(row.getObject(i)).hasToString(row.getString(i));
        }
    }

    @Test
    void anInstantInNanosecondsKeepsTheSecondsOfItsOffset() throws SQLException {
        statement.execute("SET TimeZone = 'Europe/Berlin'");
        ResultSet row = row("SELECT TIMESTAMPTZ_NS '1800-01-02 03:04:05.000000006+00'");
        assertThat(row.getObject(1, Instant.class)).isEqualTo("1800-01-02T03:04:05.000000006Z");
    }

    @Test
    void theJdksCachedRowSetReadsOurValues() throws SQLException {
        CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();
        rows.populate(statement.executeQuery("""
                SELECT DATE '2026-01-02', TIME '03:04:05.000006', TIMESTAMP '2026-01-02 03:04:05.000006',
                    1::TINYINT, 2::SMALLINT, 3::UTINYINT, TIMESTAMPTZ '2026-01-02 03:04:05+00'
                """));
        CachedRowSet copy = rows.createCopy();
        assertThat(copy.next()).isTrue();
        assertThat(copy.getDate(1)).isEqualTo(Date.valueOf("2026-01-02"));
        assertThat(copy.getTimestamp(1)).isEqualTo(Timestamp.valueOf("2026-01-02 00:00:00"));
        assertThat(copy.getTime(2).toLocalTime()).hasToString("03:04:05.000006");
        assertThat(copy.getTimestamp(3)).isEqualTo(Timestamp.valueOf("2026-01-02 03:04:05.000006"));
        assertThat(List.of(copy.getObject(4), copy.getObject(5), copy.getObject(6)))
                .containsExactly(1, 2, 3);
        assertThat(copy.getShort(5)).isEqualTo((short) 2);
        assertThat(copy.getObject(7)).isEqualTo(OffsetDateTime.parse("2026-01-02T03:04:05Z"));
    }

    @Test
    void theJdksCachedRowSetReadsListsAndStructs() throws SQLException {
        CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();
        rows.setTypeMap(Map.of());
        rows.populate(statement.executeQuery("SELECT [1, 2], {'a': 3}"));
        assertThat(rows.next()).isTrue();
        assertThat((Object[]) rows.getArray(1).getArray()).containsExactly(1, 2);
        assertThat(((Struct) rows.getObject(2)).getAttributes()).containsExactly(3);
    }

    @Test
    void readsTimesFromText() throws SQLException {
        ResultSet row = row("SELECT '2026-01-02', TIMESTAMPTZ_NS '2026-01-02 03:04:05.000000006+01', '2026-02-30'");
        assertThat(row.getDate(1)).hasToString("2026-01-02");
        assertThat(row.getTimestamp(2).toInstant()).isEqualTo("2026-01-02T02:04:05.000000006Z");
        assertFails(SqlState.INVALID_CAST, "'2026-02-30' is not a valid Date", () -> row.getDate(3));
    }
}
