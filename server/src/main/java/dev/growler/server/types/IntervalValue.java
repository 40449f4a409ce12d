package dev.growler.server.types;

import dev.growler.server.wire.ByteSink;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An interval, which has the same three parts in DuckDB and in PostgreSQL. */
record IntervalValue(int months, int days, long micros) {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final Pattern DUCK_TEXT = Pattern.compile(
            "(?:(-?\\d+) years? ?)?(?:(-?\\d+) months? ?)?(?:(-?\\d+) days? ?)?(?:(-?)(\\d+):(\\d+):([\\d.]+))?");

    /** Reads the text that DuckDB prints. */
    static IntervalValue parse(String text) {
        Matcher parts = DUCK_TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not an interval: " + text);
        }
        long micros = 0;
        if (parts.group(5) != null) {
            micros = (Long.parseLong(parts.group(5)) * 60 + Long.parseLong(parts.group(6))) * 60 * MICROS_PER_SECOND
                    + new BigDecimal(parts.group(7)).movePointRight(6).longValue();
        }
        return new IntervalValue(
                12 * number(parts.group(1)) + number(parts.group(2)),
                number(parts.group(3)),
                "-".equals(parts.group(4)) ? -micros : micros);
    }

    /** A text that DuckDB reads. */
    String text() {
        return months + " months " + days + " days " + micros + " microseconds";
    }

    /** Writes PostgreSQL's text, in which a part after a negative one has its sign even if that is a plus. */
    void write(ByteSink out) {
        int start = out.size();
        boolean afterNegative = false;
        int[] counts = {months / 12, months % 12, days};
        String[] units = {" year", " mon", " day"};
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                out.text((out.size() > start ? " " : "")
                        + (afterNegative && counts[i] > 0 ? "+" : "")
                        + counts[i]
                        + units[i]
                        + (counts[i] == 1 ? "" : "s"));
                afterNegative = counts[i] < 0;
            }
        }
        if (micros != 0 || out.size() == start) {
            long seconds = Math.abs(micros / MICROS_PER_SECOND);
            out.text((out.size() > start ? " " : "") + (micros < 0 ? "-" : afterNegative ? "+" : ""));
            out.digits(seconds / 3600, 2)
                    .int8(':')
                    .digits(seconds / 60 % 60, 2)
                    .int8(':')
                    .digits(seconds % 60, 2);
            TextValues.fraction((int) Math.abs(micros % MICROS_PER_SECOND) * 1000, out);
        }
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
