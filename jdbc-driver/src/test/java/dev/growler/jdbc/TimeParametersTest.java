package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A date or time of {@code java.sql} is a clock's reading for a type without a zone, and an instant for one with a zone. */
class TimeParametersTest extends Connected {
    /** Noon in Berlin, the JVM's zone unless a test chooses another. */
    private static final Timestamp NOON = at("2026-06-01T10:00:00Z");

    private static final String STORED_NOON = "2026-06-01 12:00:00|2026-06-01 10:00:00+00";

    private final TimeZone originalZone = TimeZone.getDefault();

    @BeforeEach
    void create() throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        statement.execute("CREATE TABLE t (id INTEGER, clock TIMESTAMP, moment TIMESTAMPTZ)");
    }

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(originalZone);
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, UTC",
        "Europe/Berlin, Europe/Berlin",
        "UTC, America/New_York",
        "Asia/Kathmandu, Australia/Lord_Howe"
    })
    void timestampsComeBackInAnyZones(String jvmZone, String sessionZone) throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
        statement.execute("SET TimeZone = '%s'".formatted(sessionZone));
        // Both passes of Berlin's repeated hour, a clock that New York skips, and a Julian date.
        List<Timestamp> times = List.of(
                NOON,
                at("2026-10-25T00:30:00Z"),
                at("2026-10-25T01:30:00.000001Z"),
                at("2026-03-08T02:30:00Z"),
                at("1500-01-01T00:00:00Z"));
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)");
        for (int i = 0; i < times.size(); i++) {
            insert.setInt(1, i);
            insert.setObject(2, times.get(i), Types.TIMESTAMP);
            insert.setTimestamp(3, times.get(i));
            insert.addBatch();
        }
        insert.executeBatch();
        for (int i = 0; i < times.size(); i++) {
            Timestamp time = times.get(i);
            ResultSet row = bound("FROM t WHERE clock = ? AND moment = ?", time).executeQuery();
            assertThat(row.next()).isTrue();
            assertThat(row.getInt(1)).isEqualTo(i);
            assertThat(row.getTimestamp(2)).hasToString(time.toString());
            assertThat(row.getTimestamp(3)).isEqualTo(time);
            assertThat(row.next()).isFalse();
        }
    }

    @Test
    void everyWayOfWritingStoresBothReadings() throws SQLException {
        for (String sql : List.of(
                "INSERT INTO t VALUES (1, ?, ?)",
                "INSERT INTO t VALUES (1, ?, coalesce(?, NULL)), (2, ?, ? + INTERVAL 0 DAY)",
                "INSERT INTO t BY NAME WITH given AS (SELECT ? AS moment, ? AS clock) FROM given",
                "INSERT OVERWRITE t SELECT 1, ?, ?",
                "INSERT INTO t REPLACE WHERE moment >= ? SELECT 1, ?, ?",
                "INSERT INTO t (id) VALUES (1); UPDATE t SET moment = ?, clock = ?",
                "MERGE INTO t USING (VALUES (?, ?)) s(a, b) ON t.moment = b WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (1, a, b)",
                "MERGE INTO t USING (SELECT 1 AS id, ? AS clock, ? AS moment) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *",
                "COPY INTO t FROM (SELECT 1 AS id, ? AS clock, ? AS moment)",
                "CREATE TEMP TABLE kept AS FROM t; INSERT INTO kept VALUES (1, ?, ?); INSERT INTO t FROM kept",
                "CREATE OR REPLACE TABLE t AS SELECT ? AS clock, ?::TIMESTAMPTZ AS moment")) {
            statement.execute("TRUNCATE t");
            bound(sql, NOON).execute();
            assertThat(column("SELECT DISTINCT clock || '|' || moment FROM t"))
                    .as(sql)
                    .containsExactly(STORED_NOON);
        }
    }

    @Test
    void everyWayOfComparingFindsTheRow(@TempDir Path folder) throws Exception {
        bound("INSERT INTO t VALUES (1, ?, ?)", NOON).execute();
        Path file = Files.writeString(folder.resolve("times.csv"), "a|b\n" + STORED_NOON + "\n");
        for (String rows : List.of(
                "t WHERE moment BETWEEN ? AND ? AND clock IN (?, NULL)",
                "t WHERE moment - INTERVAL 1 HOUR = ? - INTERVAL 1 HOUR AND hour(?) = 12",
                "t JOIN (FROM (VALUES (?, ?), (?, ?)) LIMIT 1) v(a, b) ON a = clock AND b = moment",
                "t WHERE EXISTS (FROM (SELECT ? AS a, ? AS b) WHERE a = clock AND b = moment) AND moment IN (SELECT ?)",
                "t, (SELECT max(a) AS a, max(b) OVER () AS b FROM (SELECT ? AS a, ? AS b) GROUP BY b) WHERE a = clock AND b = moment",
                "t, generate_series(?, ?, INTERVAL 1 DAY) s(step) WHERE step = moment",
                "t, generate_series(? - INTERVAL 1 DAY, ?::TIMESTAMPTZ, INTERVAL 1 DAY) s(step) WHERE step = moment",
                "t WHERE moment = date_trunc('minute', ? - INTERVAL 1 DAY) + INTERVAL 1 DAY",
                "t WHERE epoch(?::TIMESTAMPTZ) = epoch(moment) AND age(moment, ?) = INTERVAL 0 DAY",
                "t LEFT JOIN range(1) ON clock = ? AND moment = ? WHERE range = 0",
                "t WHERE (clock, moment, id) = (?, ?, 1)",
                "t, (SELECT {'b': ?, 'a': ?}::STRUCT(a TIMESTAMP, b TIMESTAMPTZ) AS s) WHERE s.a = clock AND s.b = moment",
                "t WHERE len(list_filter([moment], lambda m: m = ?)) = 1",
                "t WHERE moment = CAST(? AS TIMESTAMP) - INTERVAL 2 HOUR",
                "t WHERE moment = ? AT TIME ZONE 'Europe/Berlin'",
                "'%s' WHERE a = ? AND b = ?".formatted(file))) {
            assertThat(column(bound("SELECT count(*) FROM " + rows, NOON).executeQuery()))
                    .as(rows)
                    .containsExactly("1");
        }
        PreparedStatement lists =
                connection.prepareStatement("SELECT id FROM t WHERE clock = ANY(?) AND moment = ANY(?)");
        lists.setObject(1, List.of(NOON));
        lists.setArray(2, connection.createArrayOf("timestamptz", new Object[] {NOON}));
        assertThat(column(lists.executeQuery())).containsExactly("1");
        assertThat(bound("OPTIMIZE t WHERE moment >= ?", NOON).execute()).isFalse();
        assertThat(bound("DELETE FROM t WHERE moment = ?", NOON).executeUpdate())
                .isEqualTo(1);
    }

    @Test
    void aDateIsItsMidnight() throws SQLException {
        statement.execute(
                "INSERT INTO t (id, moment) VALUES (1, '2026-05-31 22:30:00+00'); INSERT INTO t (id, moment) VALUES (2, '2026-05-31 21:30:00+00')");
        PreparedStatement query =
                connection.prepareStatement("SELECT moment FROM t WHERE moment >= ? AND DATE '2026-06-01' = ?");
        query.setDate(1, Date.valueOf("2026-06-01"));
        query.setDate(2, Date.valueOf("2026-06-01"));
        ResultSet row = query.executeQuery();
        assertThat(row.next()).isTrue();
        assertThat(row.getDate(1) + " " + row.getTime(1)).isEqualTo("2026-06-01 00:30:00");
        assertThat(row.next()).isFalse();
    }

    @Test
    void aTimestampChoosesASnapshotByItsInstant() throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        statement.execute("INSERT INTO t (id) VALUES (1)");
        var now = new Timestamp(System.currentTimeMillis());
        assertThat(column(bound("SELECT id FROM t FOR TIMESTAMP AS OF ?", now).executeQuery()))
                .containsExactly("1");
    }

    @Test
    void aCalendarGivesTheZoneOfDatesTimesAndTimestamps() throws SQLException {
        Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
        Timestamp late = at("2026-06-01T16:00:00Z");
        PreparedStatement query = connection.prepareStatement(
                "SELECT ?::TIMESTAMP, ?::TIMESTAMPTZ, ?::DATE, ?::TIMESTAMPTZ, ?::TIME, ?::TIMETZ");
        for (int i = 1; i <= 2; i++) {
            query.setTimestamp(i, late, tokyo);
            query.setDate(2 + i, new Date(late.getTime()), tokyo);
            query.setTime(4 + i, new Time(0), tokyo);
        }
        ResultSet row = query.executeQuery();
        assertThat(row.next()).isTrue();
        assertThat(row.getString(1)).isEqualTo("2026-06-02 01:00:00");
        assertThat(row.getString(4)).isEqualTo("2026-06-01 15:00:00+00");
        assertThat(row.getString(6)).isEqualTo("09:00:00+09");
        for (int i = 1; i <= 2; i++) {
            assertThat(row.getTimestamp(i, tokyo)).isEqualTo(late);
            assertThat(row.getTime(i, tokyo).getTime()).isEqualTo(-8 * 3_600_000);
            assertThat(row.getDate(2 + i, tokyo).getTime())
                    .isEqualTo(at("2026-06-01T15:00:00Z").getTime());
            assertThat(row.getTime(4 + i, tokyo).getTime()).isZero();
        }
    }

    @Test
    void nanosecondsAndNestedValuesKeepTheirInstant() throws SQLException {
        statement.execute("""
                CREATE TABLE fine (clock TIMESTAMP_NS, moment TIMESTAMPTZ_NS, s STRUCT(m TIMESTAMPTZ[]))
                TBLPROPERTIES ('format-version' = '3')
                """);
        Timestamp time = at("2026-06-01T10:00:00.000000001Z");
        bound("INSERT INTO fine VALUES (?, ?, {'m': [?]})", time).execute();
        ResultSet row = bound("FROM fine WHERE clock = ? AND moment = ?", time).executeQuery();
        assertThat(row.next()).isTrue();
        assertThat(List.of(row.getTimestamp(1), row.getTimestamp(2))).containsOnly(time);
        assertThat(row.getString(3)).isEqualTo("{'m': ['2026-06-01 10:00:00+00']}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Europe/Berlin"})
    void numbersAndTextsThatAreReadOffTimesFindTheirRow(String sessionZone) throws SQLException {
        statement.execute("SET TimeZone = '%s'".formatted(sessionZone));
        bound("INSERT INTO t VALUES (1, ?, ?)", NOON).execute();
        for (String condition : List.of(
                "epoch(moment) = epoch(?) AND epoch(clock) = epoch(?)",
                "epoch_ms(?) // 1000 = epoch_ms(moment) // 1000",
                "extract(epoch FROM moment) BETWEEN extract(epoch FROM ?) AND epoch(?) + 1",
                "abs(epoch(moment) - epoch(?)) < 1",
                "epoch(moment) IN (SELECT epoch(?))",
                "moment = to_timestamp(epoch(?))",
                "hour(moment) = hour(?) AND hour(clock) = hour(?)",
                "strftime(moment, '%c') = strftime(?, '%c')",
                "epoch(moment) + 7200 = epoch(?::TIMESTAMP)")) {
            assertThat(bound("FROM t WHERE " + condition, NOON).executeQuery().next())
                    .as(condition)
                    .isTrue();
        }
        PreparedStatement day =
                connection.prepareStatement("FROM t WHERE day(moment) = day(?) AND epoch(moment) - epoch(?) = 43200");
        day.setDate(1, Date.valueOf("2026-06-01"));
        day.setDate(2, Date.valueOf("2026-06-01"));
        assertThat(day.executeQuery().next()).isTrue();
    }

    @Test
    void aParameterWhoseReadingIsInDoubtIsRefused() throws SQLException {
        for (String sql : List.of(
                "INSERT INTO t SELECT 1, x, x FROM (SELECT ? AS x)",
                "FROM t WHERE clock = $1 AND moment = $1",
                "FROM t WHERE epoch(clock) = epoch($1) AND epoch(moment) = epoch($1)",
                "PIVOT (FROM t WHERE moment = ?) ON id")) {
            PreparedStatement both = connection.prepareStatement(sql);
            both.setTimestamp(1, NOON);
            assertFails(
                    SqlState.WRONG_PARAMETERS,
                    "Parameter 1 can be a reading of the clock or an instant",
                    both::execute);
        }
        assertThat(column("SELECT id FROM t")).isEmpty();
    }

    /** The statement with the value for each of its parameters. */
    private PreparedStatement bound(String sql, Timestamp value) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(sql);
        for (int i = 1; i <= sql.chars().filter(c -> c == '?').count(); i++) {
            prepared.setTimestamp(i, value);
        }
        return prepared;
    }

    private static Timestamp at(String instant) {
        return Timestamp.from(Instant.parse(instant));
    }
}
