package dev.growler.common;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them, such as {@code 30 seconds} or {@code 5min}. */
public final class Durations {
    private static final Pattern LENGTH =
            Pattern.compile("(\\d{1,9}) ?(ms|s|min|h|d|millisecond|second|minute|hour|day)s?");

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher length = LENGTH.matcher(Names.fold(text));
        if (!length.matches()) {
            return Optional.empty();
        }
        ChronoUnit unit = switch (length.group(2)) {
            case "ms", "millisecond" -> ChronoUnit.MILLIS;
            case "s", "second" -> ChronoUnit.SECONDS;
            case "min", "minute" -> ChronoUnit.MINUTES;
            case "h", "hour" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
        return Optional.of(Duration.of(Long.parseLong(length.group(1)), unit));
    }
}
