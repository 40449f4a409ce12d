package dev.growler.formats.rows;

import dev.growler.formats.rows.CellFormat.Meaning;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.RawValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells out the cells of a sheet. */
final class SheetCells {
    static final RawValue.Scalar EMPTY = cell("");

    /** Stands for a formula without a stored result, which must not pass for an empty cell. */
    static final RawValue.Scalar UNCALCULATED = cell("#UNCALCULATED");

    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final Pattern ISO_MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)?[T ]?(?:(\\d\\d:\\d\\d(?::\\d\\d)?)(\\.\\d+)?)?Z?");
    private static final MathContext EXCEL_DIGITS = new MathContext(15);
    private static final int LONGEST_NUMBER = 400;
    private static final long MILLIS_A_DAY = 86_400_000;
    private static final int LAST_DAY = 2_958_465;

    /** Excel counts a 29 February 1900, which never was. */
    private static final int PHANTOM_DAY = 60;

    private final Workbook book;

    SheetCells(Workbook book) {
        this.book = book;
    }

    /** Reads the cell at which the cursor stands. */
    RawValue.Scalar read(XmlPart xml) throws IOException {
        String type = xml.attribute("t");
        CellFormat format = book.format(xml.attribute("s"));
        String stored = null;
        String inline = null;
        boolean formula = false;
        int depth = xml.depth();
        while (xml.nextChild(depth)) {
            switch (xml.name()) {
                case "v" -> stored = xml.text();
                case "is" -> inline = richText(xml);
                default -> formula |= xml.name().equals("f");
            }
        }
        if (inline != null && (stored == null || !inline.isEmpty())) {
            return text(inline);
        } else if (stored != null && (type.equals("str") || type.equals("inlineStr"))) {
            return text(unescape(stored));
        } else if (stored == null || stored.isBlank() || (formula && stored.equals("0") && book.storesZeros())) {
            return formula ? UNCALCULATED : EMPTY;
        }
        String value = stored.strip();
        return switch (type) {
            case "s" -> text(sharedText(value));
            case "b" -> literal(String.valueOf(value.equals("1") || value.equalsIgnoreCase("true")));
            case "d" -> isoMoment(value, format.meaning());
            case "", "n" -> number(value, format);
            default -> cell(value);
        };
    }

    /** Reads a text that may come in runs of different fonts. Its phonetic guide is no part of it. */
    static String richText(XmlPart xml) throws IOException {
        var text = new StringBuilder();
        int depth = xml.depth();
        while (xml.nextChild(depth)) {
            if (xml.name().equals("t")) {
                XmlPart.append(text, unescape(xml.text()));
            } else if (xml.name().equals("r")) {
                XmlPart.append(text, richText(xml));
            }
        }
        return text.toString();
    }

    private static String unescape(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))))
                : text;
    }

    private String sharedText(String index) throws IOException {
        try {
            return book.texts().get(Integer.parseInt(index));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new IOException("a cell refers to a shared text that is missing", e);
        }
    }

    private RawValue.Scalar number(String stored, CellFormat format) {
        if (stored.length() > LONGEST_NUMBER) {
            return cell(stored);
        }
        BigDecimal exact;
        BigDecimal number;
        try {
            exact = new BigDecimal(stored);
            // Excel stores 17 digits, as in 0.30000000000000004. A long whole number may be another program's key.
            BigDecimal shown = exact.round(EXCEL_DIGITS);
            boolean isKey = exact.scale() == 0 || (exact.scale() < 0 && shown.doubleValue() != exact.doubleValue());
            number = (isKey ? exact : shown).stripTrailingZeros();
        } catch (NumberFormatException | ArithmeticException e) {
            return cell(stored);
        }
        boolean plain = number.scale() >= -30 && number.scale() <= 30;
        String digits = plain ? number.toPlainString() : number.toString();
        return switch (format.meaning()) {
            case NUMBER -> literal(digits);
            case CODE ->
                plain && number.signum() >= 0 && number.scale() <= 0
                        ? new RawValue.Scalar(RawValue.Kind.TEXT_CELL, format.code(digits), digits)
                        : literal(digits);
            default -> serial(exact.doubleValue(), format.meaning(), literal(digits));
        };
    }

    /** A date or time that is stored as a count of days. If there is no such date, it stays the number. */
    private RawValue.Scalar serial(double days, Meaning meaning, RawValue.Scalar number) {
        long millis = Math.round(days * MILLIS_A_DAY);
        if (Math.abs(days) >= LAST_DAY + 1) {
            return number;
        } else if (meaning == Meaning.DURATION || (meaning == Meaning.TIME && days < PHANTOM_DAY)) {
            return hours(millis);
        } else if (days < 0 || (!book.from1904() && millis / MILLIS_A_DAY == PHANTOM_DAY)) {
            return number;
        }
        LocalDate epoch =
                book.from1904() ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < PHANTOM_DAY ? 31 : 30);
        return moment(epoch.atStartOfDay().plus(Duration.ofMillis(millis)), meaning == Meaning.DATE);
    }

    /** A date or time that is stored in ISO 8601. A sheet has no time zones, so a Z at the end says nothing. */
    private static RawValue.Scalar isoMoment(String stored, Meaning meaning) {
        Matcher parts = ISO_MOMENT.matcher(stored);
        try {
            if (!parts.matches() || (parts.group(1) == null && parts.group(2) == null)) {
                return stored.contains("P") ? hours(Duration.parse(stored).toMillis()) : cell(stored);
            }
            boolean timed = parts.group(2) != null;
            long millis = (timed ? LocalTime.parse(parts.group(2)).toSecondOfDay() * 1000L : 0)
                    + (parts.group(3) == null ? 0 : Math.round(Double.parseDouble(parts.group(3)) * 1000));
            boolean clock = meaning == Meaning.TIME || meaning == Meaning.DURATION;
            if (parts.group(1) == null || (clock && stored.startsWith("1899-12-3"))) {
                return hours(millis);
            }
            return moment(
                    LocalDate.parse(parts.group(1)).atStartOfDay().plus(Duration.ofMillis(millis)),
                    meaning == Meaning.DATE || (!timed && meaning != Meaning.TIMESTAMP));
        } catch (DateTimeException | ArithmeticException e) {
            return cell(stored);
        }
    }

    /** A time of day that the format hides is kept. */
    private static RawValue.Scalar moment(LocalDateTime moment, boolean shownAsDate) {
        return cell(
                shownAsDate && moment.toLocalTime().equals(LocalTime.MIDNIGHT)
                        ? moment.toLocalDate().toString()
                        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' '));
    }

    /** A time of day, or a span that may be negative or longer than a day. */
    private static RawValue.Scalar hours(long millis) {
        Duration span = Duration.ofMillis(millis).abs();
        String time = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(span));
        return cell((millis < 0 ? "-" : "") + (span.toDays() == 0 ? time : span.toHours() + time.substring(2)));
    }

    /** Blank text says nothing of its column's type. */
    private static RawValue.Scalar text(String text) {
        return Labels.strip(text).isEmpty() ? cell(text) : new RawValue.Scalar(RawValue.Kind.TEXT_CELL, text);
    }

    private static RawValue.Scalar literal(String text) {
        return new RawValue.Scalar(RawValue.Kind.LITERAL, text);
    }

    private static RawValue.Scalar cell(String text) {
        return new RawValue.Scalar(RawValue.Kind.CELL, text);
    }
}
