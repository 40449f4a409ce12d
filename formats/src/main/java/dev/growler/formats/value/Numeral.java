package dev.growler.formats.value;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as people write it.
 *
 * @param withPoint its value if the point is the decimal mark, or null if it cannot be
 * @param withComma likewise for the comma
 * @param fractional whether it has decimals or an exponent, whichever the mark is
 * @param code whether it might as well be a code, such as 007, +4930 or 32E0134, whose spelling matters
 */
public record Numeral(
        @Nullable BigDecimal withPoint, @Nullable BigDecimal withComma, boolean fractional, boolean code) {
    public enum Mark {
        POINT,
        COMMA
    }

    private static final int LONGEST = 400;
    private static final Pattern WITH_POINT = spelling("\\.", ",");
    private static final Pattern WITH_COMMA = spelling(",", "\\.");
    private static final Pattern ADDRESS = Pattern.compile("[12]\\d\\d(\\.[012]\\d\\d){3}|\\d\\d?(\\.[12]\\d\\d){3}");

    /** Digits around an E. Programs write such numbers as 1e5, 1.0E5 or 1E+05, and in no other way. */
    private static final Pattern LETTER_CODE = Pattern.compile("(?![1-9]e[1-9]\\d{0,2}$)\\d+[eE]\\d+");

    private static final Map<String, Double> NON_FINITE = Map.of(
            "NaN", Double.NaN,
            "nan", Double.NaN,
            "inf", Double.POSITIVE_INFINITY,
            "Inf", Double.POSITIVE_INFINITY,
            "Infinity", Double.POSITIVE_INFINITY,
            "-inf", Double.NEGATIVE_INFINITY,
            "-Inf", Double.NEGATIVE_INFINITY,
            "-Infinity", Double.NEGATIVE_INFINITY);

    /** Groups are of three digits or, as in India, of two before the last. */
    private static Pattern spelling(String mark, String group) {
        return Pattern.compile(
                "([-+]?)(\\d*|[1-9]\\d{0,2}(?:[%2$s '’]\\d{3})+|[1-9]\\d?(?:%2$s\\d\\d)+%2$s\\d{3}(?=\\.))(?:%1$s(\\d*))?([eE][-+]?\\d{1,4})?"
                        .formatted(mark, group));
    }

    public static Optional<Double> nonFinite(String text) {
        return Optional.ofNullable(NON_FINITE.get(text));
    }

    /** A number of JSON or of a sheet has no other reading than with a point. */
    public static Optional<Numeral> of(RawValue.Scalar value) {
        if (value.number() != null) {
            return of(new RawValue.Scalar(RawValue.Kind.LITERAL, value.number()));
        }
        Optional<Numeral> numeral = parse(value.bare());
        return value.kind() == RawValue.Kind.LITERAL
                ? numeral.map(read -> new Numeral(
                        read.withPoint,
                        read.withPoint,
                        read.fractional || value.text().indexOf('.') >= 0,
                        false))
                : numeral;
    }

    public static Optional<Numeral> parse(String text) {
        if (text.isEmpty() || text.length() > LONGEST || Character.isLetter(text.charAt(0))) {
            return Optional.empty();
        }
        int start = text.charAt(0) == '-' ? 1 : 0;
        int point = digitsEnd(text, start);
        boolean padded = point - start > 1 && text.charAt(0) == '0';
        if (point > start && point == text.length()) {
            var whole = new BigDecimal(text);
            return Optional.of(new Numeral(whole, whole, false, padded));
        } else if (point > start
                && text.charAt(point) == '.'
                && digitsEnd(text, point + 1) == text.length()
                && text.length() - point != 4) {
            return Optional.of(new Numeral(new BigDecimal(text), null, true, padded));
        }
        return text.indexOf('-', 1) > 0 && text.indexOf('-', 1) != text.lastIndexOf('-')
                ? Optional.empty()
                : spelled(text);
    }

    private static int digitsEnd(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    private static Optional<Numeral> spelled(String written) {
        String text = ascii(written);
        boolean bracketed = text.startsWith("(") && text.endsWith(")");
        boolean accounting = bracketed || text.endsWith("-");
        if (accounting) {
            text = "-" + text.substring(bracketed ? 1 : 0, text.length() - 1);
        }
        Matcher point = WITH_POINT.matcher(text);
        Matcher comma = WITH_COMMA.matcher(text);
        BigDecimal withPoint = value(point);
        BigDecimal withComma = value(comma);
        if (withPoint == null && withComma == null) {
            return Optional.empty();
        }
        Matcher parts = withPoint != null ? point : comma;
        boolean decimals = point.matches() ? point.group(3) != null : comma.group(3) != null;
        boolean fractional = (withPoint == null || isFractional(point)) && (withComma == null || isFractional(comma));
        boolean code = (parts.group(2).length() > 1 && text.startsWith("0"))
                || (!decimals && (accounting || text.startsWith("+") || written.contains(" ")))
                || ADDRESS.matcher(text).matches()
                || LETTER_CODE.matcher(text).matches();
        return Optional.of(new Numeral(withPoint, withComma, fractional, code));
    }

    /** Full-width digits, the typographic minus and no-break spaces become plain ones. Superscripts do not. */
    private static String ascii(String text) {
        return text.chars().anyMatch(c -> c > 127 && Character.getType(c) == Character.OTHER_NUMBER)
                ? text
                : Normalizer.normalize(text, Normalizer.Form.NFKC).replace('\u2212', '-');
    }

    private static boolean isFractional(Matcher parts) {
        return parts.group(3) != null || parts.group(4) != null;
    }

    private static @Nullable BigDecimal value(Matcher parts) {
        if (!parts.matches()) {
            return null;
        }
        var digits = new StringBuilder();
        parts.group(2).chars().filter(Character::isDigit).forEach(digits::appendCodePoint);
        String decimals = requireNonNullElse(parts.group(3), "");
        return digits.isEmpty() && decimals.isEmpty()
                ? null
                : new BigDecimal(parts.group(1) + digits + "." + decimals + requireNonNullElse(parts.group(4), ""));
    }

    @Nullable
    public BigDecimal with(Mark mark) {
        return mark == Mark.POINT ? withPoint : withComma;
    }

    /** Whether it has two readings that differ, as 1,234 has. */
    public boolean isAmbiguous() {
        return withPoint != null && withComma != null && withPoint.compareTo(withComma) != 0;
    }

    /** The mark with which alone it can be read. */
    public Optional<Mark> evidence() {
        return withComma == null
                ? Optional.of(Mark.POINT)
                : withPoint == null ? Optional.of(Mark.COMMA) : Optional.empty();
    }

    /** Its reading, if it is not ambiguous. */
    public BigDecimal value() {
        return requireNonNull(withPoint != null ? withPoint : withComma);
    }
}
