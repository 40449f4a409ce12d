package dev.growler.executor.worker.write;

import dev.growler.catalog.types.CutBounds;
import dev.growler.catalog.types.DuckValues;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.DateTimeUtil;

/** Reads DuckDB's minimum or maximum of a column as a bound of Iceberg's, cut as the metrics mode says. */
final class Bounds {
    private static final Pattern MOMENT = Pattern.compile("(\\d+)-(\\d+)-(\\d+)( \\(BC\\))?(?: ([\\d:.]+))?(?:\\+00)?");

    private Bounds() {}

    static Optional<Object> lower(Type type, String text, MetricsModes.MetricsMode mode) {
        return parse(type, text, mode).flatMap(value -> CutBounds.lower(type, value, mode));
    }

    /** Empty, too, if no cut value is large enough. */
    static Optional<Object> upper(Type type, String text, MetricsModes.MetricsMode mode) {
        return parse(type, text, mode).flatMap(value -> CutBounds.upper(type, value, mode));
    }

    private static Optional<Object> parse(Type type, String text, MetricsModes.MetricsMode mode) {
        if (!mode.hasBounds()) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (type.typeId()) {
                    case BOOLEAN -> text.equals("1") || text.equals("true");
                    case INTEGER, LONG, DECIMAL -> DuckValues.decode(type, text);
                    case FLOAT, DOUBLE -> text.endsWith("nan") ? null : DuckValues.decode(type, text);
                    case STRING -> text;
                    case BINARY, FIXED -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
                    case TIME -> DateTimeUtil.microsFromTime(LocalTime.parse(text));
                    case DATE -> DateTimeUtil.daysFromDate(moment(text).toLocalDate());
                    case TIMESTAMP -> sinceEpoch(moment(text), 1_000_000);
                    case TIMESTAMP_NANO -> sinceEpoch(moment(text), 1_000_000_000);
                    // Engines disagree on the order of UUIDs, so any bound would mislead one of them.
                    default -> null;
                });
    }

    private static LocalDateTime moment(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalStateException("Not a date or timestamp: " + text);
        }
        int year = Integer.parseInt(parts.group(1));
        return LocalDate.of(
                        parts.group(4) == null ? year : 1 - year,
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3)))
                .atTime(parts.group(5) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(5)));
    }

    /** Near the ends of the range the product wraps, and the sum wraps back. */
    private static long sinceEpoch(LocalDateTime moment, long unitsPerSecond) {
        return moment.toEpochSecond(ZoneOffset.UTC) * unitsPerSecond
                + moment.get(ChronoField.NANO_OF_SECOND) / (1_000_000_000 / unitsPerSecond);
    }
}
