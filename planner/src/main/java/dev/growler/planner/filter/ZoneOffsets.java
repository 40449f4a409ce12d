package dev.growler.planner.filter;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** The offsets of the connection's time zone. DuckDB is asked, because its rules may be older or newer than Java's. */
public final class ZoneOffsets {
    /** Microseconds ahead of UTC. */
    record Range(BigDecimal least, BigDecimal most) {}

    private static final BigDecimal LIMIT = BigDecimal.valueOf(200_000_000_000_000_000L);

    private static final BigDecimal HOUR = BigDecimal.valueOf(3_600_000_000L);

    /** The parts of {@code date_trunc} that are also units of an interval. */
    private static final Pattern UNIT =
            Pattern.compile("(second|minute|hour|day|week|month|quarter|year)s?", Pattern.CASE_INSENSITIVE);

    private final Analyzer analyzer;

    public ZoneOffsets(Analyzer analyzer) {
        this.analyzer = analyzer;
    }

    /** The offsets within two days of a time, be it local or UTC. Empty far from today, and in other calendars. */
    Optional<Range> around(BigDecimal micros) {
        if (micros.abs().compareTo(LIMIT) > 0) {
            return Optional.empty();
        }
        Sql query = Sql.of("""
                SELECT min(ahead), max(ahead)
                FROM (SELECT epoch_us(CAST(make_timestamptz(instant) AS TIMESTAMP)) - instant AS ahead
                      FROM (SELECT ? + range * 21600000000 AS instant FROM range(-8, 9)))
                HAVING current_setting('Calendar') = 'gregorian'
                """, Sql.number(micros.longValue()));
        return analyzer.evaluate(query).stream()
                .findFirst()
                .map(row -> new Range(
                        new BigDecimal(requireNonNull(row.get(0))), new BigDecimal(requireNonNull(row.get(1)))));
    }

    /** By how many microseconds the clocks change around an instant. */
    Optional<BigDecimal> slack(BigDecimal micros) {
        return around(micros).map(offsets -> offsets.most().subtract(offsets.least()));
    }

    /** A limit below which lies every instant that {@code date_trunc} takes to this instant or an earlier one. */
    Optional<BigDecimal> endOf(String part, BigDecimal micros) {
        if (!UNIT.matcher(part).matches() || micros.abs().compareTo(LIMIT) > 0) {
            return Optional.empty();
        }
        // Local time has no gaps, so the unit is added there.
        Sql query = Sql.of(
                "SELECT epoch_us(date_trunc(?, CAST(make_timestamptz(?) AS TIMESTAMP)) + CAST(? AS INTERVAL))",
                Sql.string(part),
                Sql.number(micros.longValue()),
                Sql.string("1 " + part));
        var local =
                new BigDecimal(requireNonNull(analyzer.evaluate(query).get(0).get(0)));
        // A change of the clocks may repeat the unit's end, and move the hours' boundaries.
        return around(local)
                .map(offsets -> local.subtract(offsets.least())
                        .add(
                                offsets.most().compareTo(offsets.least()) == 0
                                        ? BigDecimal.ZERO
                                        : offsets.most()
                                                .subtract(offsets.least())
                                                .add(HOUR)));
    }
}
