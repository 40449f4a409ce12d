package dev.growler.formats.file;

import dev.growler.formats.value.DateTimeText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The option date_format, which has the codes of strptime. */
public record DatePattern(String text, DateTimeFormatter formatter, DateTimeText.Order order) {
    private static final Pattern PART = Pattern.compile("%-?(.?)|[^%]+", Pattern.DOTALL);

    /** As in POSIX, two digits stand for a year from 1969 to 2068. */
    private static final int FIRST_SHORT_YEAR = 1969;

    static DatePattern of(String pattern) {
        var builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        var codes = new StringBuilder();
        // Without separators, as in %Y%m%d, only the widths tell the numbers apart.
        int least = Pattern.compile("%[YymdHIMS]%[YymdHIMS]").matcher(pattern).find() ? 2 : 1;
        for (Matcher part = PART.matcher(pattern); part.find(); ) {
            if (part.group(1) == null) {
                builder.appendLiteral(part.group());
            } else {
                append(builder, part.group(1), least, pattern);
                codes.append(part.group(1));
            }
        }
        if (!codes.toString().matches("(?=.*[Yy])(?=.*[mbB])(?=.*d)(?!.*I(?!.*p)).*")) {
            throw ReadOptions.invalid(
                    "date_format", pattern, "it needs a year, a month and a day, as in '%d/%m/%Y', and %p after %I");
        }
        return new DatePattern(
                pattern,
                builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT),
                codes.toString().matches(".*d.*[mbB].*")
                        ? DateTimeText.Order.DAY_FIRST
                        : DateTimeText.Order.MONTH_FIRST);
    }

    private static void append(DateTimeFormatterBuilder builder, String code, int least, String pattern) {
        switch (code) {
            case "Y" -> builder.appendValue(ChronoField.YEAR, 4);
            case "y" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
            case "m" -> builder.appendValue(ChronoField.MONTH_OF_YEAR, least, 2, SignStyle.NOT_NEGATIVE);
            case "d" -> builder.appendValue(ChronoField.DAY_OF_MONTH, least, 2, SignStyle.NOT_NEGATIVE);
            case "H" -> builder.appendValue(ChronoField.HOUR_OF_DAY, least, 2, SignStyle.NOT_NEGATIVE);
            case "I" -> builder.appendValue(ChronoField.CLOCK_HOUR_OF_AMPM, least, 2, SignStyle.NOT_NEGATIVE);
            case "M" -> builder.appendValue(ChronoField.MINUTE_OF_HOUR, 2);
            case "S" -> builder.appendValue(ChronoField.SECOND_OF_MINUTE, 2);
            case "f", "g", "n" -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
            case "b" -> builder.appendPattern("MMM");
            case "B" -> builder.appendPattern("MMMM");
            case "a" -> builder.appendPattern("EEE");
            case "A" -> builder.appendPattern("EEEE");
            case "p" -> builder.appendPattern("a");
            case "z" -> builder.parseLenient().appendOffset("+HH", "Z").parseStrict();
            case "%" -> builder.appendLiteral('%');
            default ->
                throw ReadOptions.invalid(
                        "date_format",
                        pattern,
                        "%" + code + " is none of %Y %y %m %d %b %B %a %A %H %I %p %M %S %f %z");
        }
    }

    /** What does not follow the pattern may still be in a usual spelling, with day and month in the same order. */
    public static Optional<DateTimeText> parse(String text, Optional<DatePattern> pattern) {
        return pattern.isEmpty()
                ? DateTimeText.parse(text)
                : pattern.get().match(text).or(() -> DateTimeText.parse(text).flatMap(pattern.get()::inOrder));
    }

    private Optional<DateTimeText> inOrder(DateTimeText moment) {
        LocalDate date = moment.date(order);
        return date == null && moment.hasDate()
                ? Optional.empty()
                : Optional.of(new DateTimeText(date, date, moment.time(), moment.offset()));
    }

    private Optional<DateTimeText> match(String text) {
        // This first try throws nothing, and most texts are no dates.
        if (formatter.parseUnresolved(text, new java.text.ParsePosition(0)) == null) {
            return Optional.empty();
        }
        try {
            TemporalAccessor parts = formatter.parse(text);
            LocalDate date = LocalDate.from(parts);
            return Optional.of(new DateTimeText(
                    date, date, parts.query(TemporalQueries.localTime()), parts.query(TemporalQueries.offset())));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
