package dev.growler.planner.filter;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Sql;
import dev.growler.planner.context.Probe;
import java.math.BigDecimal;
import java.util.Optional;

/** The offsets of the connection's time zone. DuckDB is asked, because its rules may be older or newer than Java's. */
public final class ZoneOffsets {
    /** Microseconds ahead of UTC. */
    record Range(BigDecimal least, BigDecimal most) {}

    private static final BigDecimal LIMIT = BigDecimal.valueOf(200_000_000_000_000_000L);

    private final Probe probe;

    public ZoneOffsets(Probe probe) {
        this.probe = probe;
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
        return probe.evaluate(query).stream()
                .findFirst()
                .map(row -> new Range(
                        new BigDecimal(requireNonNull(row.get(0))), new BigDecimal(requireNonNull(row.get(1)))));
    }
}
