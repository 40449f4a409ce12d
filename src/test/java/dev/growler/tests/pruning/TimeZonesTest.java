package dev.growler.tests.pruning;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions count in UTC, while filters count in the connection's time zone. */
@Tag("long")
class TimeZonesTest extends CountingFiles {

    @ParameterizedTest
    @CsvSource({"UTC, 1", "America/Los_Angeles, 2", "Asia/Kathmandu, 2", "Pacific/Kiritimati, 2"})
    void localDayAndYearOpenTheDaysThatTheyOverlap(String zone, int days) throws Exception {
        run("""
                CREATE TABLE t PARTITIONED BY (day(ts)) AS
                SELECT TIMESTAMPTZ '2025-12-29' + to_hours(range) AS ts FROM range(7 * 24)
                """);
        run("SET TimeZone = '%s'".formatted(zone));
        assertFilterOpens(days, "ts::DATE = '2026-01-01'");
        assertFilterOpens(days + 1, "ts::DATE BETWEEN '2025-12-31' AND '2026-01-01'");
        assertFilterOpens(days, "ts >= DATE '2026-01-01' AND ts < TIMESTAMP '2026-01-02'");
        assertFilterOpens(days, "date_trunc('day', ts) = '2026-01-01'");
        assertFilterOpens(days, "date_trunc('month', ts) < '2026-01-01' AND ts >= '2025-12-31'");
        assertFilterOpens(1, "date_trunc('hour', ts) = '2026-01-01 03:00'");
        assertFilterOpens(days, "year(ts) = 2026 AND ts < '2026-01-02'");
        assertFilterOpens(days, "extract(year FROM ts) < 2026 AND ts >= '2025-12-31'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/Los_Angeles", "Pacific/Kiritimati"})
    void nowIsAConstant(String zone) throws Exception {
        run("SET TimeZone = '%s'".formatted(zone));
        // Ten days apart, so that the clock cannot pass a row while the test runs.
        run("SET VARIABLE start = TIMESTAMPTZ '%s' - INTERVAL 45 DAY".formatted(Instant.now()));
        run("""
                CREATE TABLE t PARTITIONED BY (day(ts)) AS
                SELECT $start + to_days(10 * range) AS ts, ts::TIMESTAMP AS wall, ts::DATE AS d FROM range(6)
                """);
        assertFilterOpens(1, "ts > now()");
        assertFilterOpens(2, "ts BETWEEN now() - INTERVAL 20 DAY AND current_timestamp");
        assertFilterOpens(2, "ts::DATE >= current_date - 10");
        assertFilterOpens(1, "ts > current_date");
        assertFilterOpens(3, "wall < now() - INTERVAL 20 DAY");
        assertFilterOpens(1, "d > now()");
    }

    @Test
    void noRowIsLostWhereTheClocksChange() throws Exception {
        // Samoa skipped 30 December 2011; São Paulo repeated the hour before 26 February 2012.
        run("""
                CREATE TABLE t PARTITIONED BY (hour(ts)) AS
                SELECT start + to_minutes(30 * range) AS ts, ts::TIMESTAMP - INTERVAL 3 HOUR AS wall
                FROM range(8), (VALUES (TIMESTAMPTZ '2011-12-30 08:00'), ('2012-02-26 00:30')) AS starts(start)
                """);
        for (String zone : List.of("Pacific/Apia", "America/Sao_Paulo")) {
            run("SET TimeZone = '%s'".formatted(zone));
            for (String comparison : List.of("=", "<>", "<", "<=", ">", ">=")) {
                assertSameRows("ts::DATE %s '2011-12-30'".formatted(comparison));
                assertSameRows("ts::DATE %s '2012-02-25'".formatted(comparison));
                assertSameRows("wall %s TIMESTAMPTZ '2012-02-26 02:00+00'".formatted(comparison));
                assertSameRows("date_trunc('hour', ts) %s '2012-02-26 01:00+00'".formatted(comparison));
                assertSameRows("date_trunc('day', ts) %s '2011-12-29'".formatted(comparison));
            }
        }
    }
}
