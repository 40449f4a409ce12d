package dev.growler.formats.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, a time of day or both, as people write them.
 *
 * @param dayFirst the date if the day comes before the month, or null if it cannot or there is no date
 * @param monthFirst likewise; it is the same date where the spelling leaves no doubt
 */
public record DateTimeText(
        @Nullable LocalDate dayFirst,
        @Nullable LocalDate monthFirst,
        @Nullable LocalTime time,
        @Nullable ZoneOffset offset) {
    public enum Order {
        DAY_FIRST,
        MONTH_FIRST;

        public Order opposite() {
            return this == DAY_FIRST ? MONTH_FIRST : DAY_FIRST;
        }
    }

    private static final int LONGEST = 50;
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(\\d{4})(?:([-/])(\\d\\d?)\\2(\\d\\d?)|\\.(\\d\\d)\\.(\\d\\d))");
    private static final Pattern DISTANT = Pattern.compile("(\\d{4,5})-(\\d\\d)-(\\d\\d)( \\(BC\\))?(.*)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})");
    private static final Pattern DAY_AND_NAME = Pattern.compile("(\\d\\d?)\\.?[- ]([A-Za-z]{3,9})[.,]?[- ](\\d{4})");
    private static final Pattern NAME_AND_DAY = Pattern.compile("([A-Za-z]{3,9})\\.? (\\d\\d?),? (\\d{4})");
    private static final Pattern TIME = Pattern.compile(
            "(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?(?:\\h?([AaPp])[Mm])?(?: ?(Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?))?");

    public static Optional<DateTimeText> parse(String text) {
        if (text.length() < 4 || text.length() > LONGEST || !endsLikeOne(text)) {
            return Optional.empty();
        }
        try {
            int colon = text.indexOf(':');
            if (colon < 0) {
                return date(text);
            }
            int hour = colon;
            while (hour > 0 && Character.isDigit(text.charAt(hour - 1))) {
                hour--;
            }
            Matcher time = TIME.matcher(text).region(hour, text.length());
            if (!time.matches()) {
                return Optional.empty();
            } else if (hour == 0) {
                return time.group(6) == null
                        ? Optional.of(new DateTimeText(null, null, time(time), null))
                        : Optional.empty();
            }
            int end = text.startsWith(", ", hour - 2) ? hour - 2 : hour - 1;
            return " T".indexOf(text.charAt(hour - 1)) < 0
                    ? Optional.empty()
                    : date(text.substring(0, end))
                            .map(day ->
                                    new DateTimeText(day.dayFirst, day.monthFirst, time(time), offset(time.group(6))));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /**
     * Reads a date before the year 1 or after 9999, as DuckDB prints it. Such a text is a date only where one is wanted.
     */
    public static Optional<DateTimeText> parseDistant(String text) {
        Matcher parts = DISTANT.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int year = parts.group(4) == null ? number(parts, 1) : 1 - number(parts, 1);
        LocalDate day = valid(year, number(parts, 2), number(parts, 3));
        Optional<DateTimeText> clock = parse("2000-01-01" + parts.group(5));
        return clock.filter(any -> day != null).map(rest -> new DateTimeText(day, day, rest.time, rest.offset));
    }

    private static boolean endsLikeOne(String text) {
        char last = text.charAt(text.length() - 1);
        return Character.isDigit(last) || "ZCTMm".indexOf(last) >= 0;
    }

    private static Optional<DateTimeText> date(String text) {
        if (text.length() < 8) {
            return Optional.empty();
        } else if (isIso(text)) {
            return on(LocalDate.of(
                    Integer.parseInt(text, 0, 4, 10),
                    Integer.parseInt(text, 5, 7, 10),
                    Integer.parseInt(text, 8, 10, 10)));
        }
        Matcher parts = YEAR_FIRST.matcher(text);
        if (parts.matches()) {
            int month = parts.group(2) != null ? 3 : 5;
            return on(LocalDate.of(number(parts, 1), number(parts, month), number(parts, month + 1)));
        } else if (parts.usePattern(YEAR_LAST).matches()) {
            LocalDate dayFirst = valid(number(parts, 4), number(parts, 3), number(parts, 1));
            LocalDate monthFirst = valid(number(parts, 4), number(parts, 1), number(parts, 3));
            return dayFirst == null && monthFirst == null
                    ? Optional.empty()
                    : Optional.of(new DateTimeText(dayFirst, monthFirst, null, null));
        } else if (parts.usePattern(DAY_AND_NAME).matches()) {
            return month(parts.group(2)).flatMap(month -> on(LocalDate.of(number(parts, 3), month, number(parts, 1))));
        } else if (parts.usePattern(NAME_AND_DAY).matches()) {
            return month(parts.group(1)).flatMap(month -> on(LocalDate.of(number(parts, 3), month, number(parts, 2))));
        }
        return Optional.empty();
    }

    /** The usual spelling is told without a pattern, which is several times slower. */
    private static boolean isIso(String text) {
        boolean iso = text.length() == 10;
        for (int i = 0; iso && i < 10; i++) {
            char c = text.charAt(i);
            iso = (i == 4 || i == 7) ? c == '-' : (c >= '0' && c <= '9');
        }
        return iso;
    }

    private static Optional<DateTimeText> on(LocalDate date) {
        return Optional.of(new DateTimeText(date, date, null, null));
    }

    private static @Nullable LocalDate valid(int year, int month, int day) {
        return month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day)
                ? LocalDate.of(year, month, day)
                : null;
    }

    private static Optional<Month> month(String name) {
        String start = name.toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(start))
                .findFirst();
    }

    private static LocalTime time(Matcher parts) {
        int hour = number(parts, 1);
        if (parts.group(5) != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (parts.group(5).equalsIgnoreCase("p") ? 12 : 0);
        }
        int nanos = parts.group(4) == null ? 0 : Integer.parseInt((parts.group(4) + "00000000").substring(0, 9));
        return LocalTime.of(hour, number(parts, 2), parts.group(3) == null ? 0 : number(parts, 3), nanos);
    }

    private static @Nullable ZoneOffset offset(@Nullable String text) {
        return text == null ? null : Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }

    public boolean hasDate() {
        return dayFirst != null || monthFirst != null;
    }

    public boolean hasNanos() {
        return time != null && time.toNanoOfDay() % 1000 != 0;
    }

    @Nullable
    public LocalDate date(Order order) {
        return order == Order.DAY_FIRST ? dayFirst : monthFirst;
    }

    public boolean isAmbiguous() {
        return dayFirst != null && monthFirst != null && !dayFirst.equals(monthFirst);
    }

    /** The order in which alone it can be read. */
    public Optional<Order> evidence() {
        return (dayFirst == null) == (monthFirst == null)
                ? Optional.empty()
                : Optional.of(dayFirst != null ? Order.DAY_FIRST : Order.MONTH_FIRST);
    }
}
