package dev.growler.formats.types;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Names;
import dev.growler.formats.file.DatePattern;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.value.DateTimeText;
import dev.growler.formats.value.Numeral;
import dev.growler.formats.value.RawValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Spells a value in the one way in which DuckDB reads it exactly as its type. */
public final class Scalars {
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");

    private static final int FIRST_NANO_YEAR = 1678;
    private static final int LAST_NANO_YEAR = 2261;

    private final ReadOptions options;
    private final ZoneId zone;

    /** The zone is that of timestamps that name none. */
    public Scalars(ReadOptions options, ZoneId zone) {
        this.options = options;
        this.zone = zone;
    }

    /** Null if it is blank, and no text is wanted. */
    @Nullable
    public String spell(RawValue value, InferredType.Leaf leaf) throws TypeMismatch {
        Type type = leaf.type();
        if (type.typeId() == Type.TypeID.STRING) {
            return unicode(value.written());
        } else if (type.isVariantType()) {
            return unicode(value.json());
        }
        if (!(value instanceof RawValue.Scalar scalar)) {
            throw new TypeMismatch(
                    "it is %s, not a single value".formatted(value instanceof RawValue.Items ? "a list" : "an object"));
        }
        String text = scalar.bare();
        if (text.isEmpty() && type.typeId() != Type.TypeID.BINARY) {
            return null;
        }
        return switch (type.typeId()) {
            case BOOLEAN -> truth(Names.fold(text));
            case INTEGER -> whole(number(scalar, leaf), Integer.SIZE, "INTEGER");
            case LONG -> whole(number(scalar, leaf), Long.SIZE, "BIGINT");
            case FLOAT, DOUBLE -> floating(scalar, leaf);
            case DECIMAL -> decimal(number(scalar, leaf), (Types.DecimalType) type);
            case DATE -> date(moment(text, "a date"), leaf);
            case TIME -> time(moment(text, "a time of day"));
            case TIMESTAMP, TIMESTAMP_NANO -> timestamp(moment(text, "a timestamp"), leaf);
            case UUID -> require(UUID.matcher(text).matches(), text, "it is not a UUID");
            case BINARY, FIXED -> ByteText.spell(scalar.text(), leaf.byteTexts());
            default -> throw new TypeMismatch("a file cannot give a value of the type " + type);
        };
    }

    /** JSON's escapes can spell half of a character. */
    public static String unicode(String text) throws TypeMismatch {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                throw new TypeMismatch("it holds half of a Unicode surrogate pair");
            }
        }
        return text;
    }

    private static String truth(String word) throws TypeMismatch {
        return require(
                TRUE.contains(word) || FALSE.contains(word),
                String.valueOf(TRUE.contains(word)),
                "it is neither true nor false");
    }

    private BigDecimal number(RawValue.Scalar value, InferredType.Leaf leaf) throws TypeMismatch {
        return number(Numeral.of(value).orElseThrow(() -> new TypeMismatch("it is not a number")), value, leaf);
    }

    private BigDecimal number(Numeral numeral, RawValue.Scalar value, InferredType.Leaf leaf) throws TypeMismatch {
        Optional<Numeral.Mark> mark = options.decimalMark();
        if (mark.isEmpty() && !numeral.isAmbiguous()) {
            return numeral.value();
        }
        BigDecimal number =
                numeral.with(mark.or(() -> leaf.marking(value.kind()).markOf(value.text()))
                        .orElseThrow(() -> TypeMismatch.ambiguous(
                                "its separator may mark decimals or thousands. Give decimal_separator = '.' or ','")));
        if (number == null) {
            throw new TypeMismatch("it is not a number with the given decimal_separator");
        }
        return number;
    }

    private static String whole(BigDecimal number, int bits, String type) throws TypeMismatch {
        if (number.scale() > 0 && number.stripTrailingZeros().scale() > 0) {
            throw new TypeMismatch("it is not a whole number");
        }
        BigInteger whole = number.toBigInteger();
        if (whole.bitLength() >= bits) {
            throw new TypeMismatch("it is out of range for " + type);
        }
        return number.setScale(0, RoundingMode.UNNECESSARY).toPlainString();
    }

    private String floating(RawValue.Scalar value, InferredType.Leaf leaf) throws TypeMismatch {
        Numeral numeral = Numeral.of(value).orElse(null);
        if (numeral == null) {
            return Numeral.nonFinite(value.bare())
                    .orElseThrow(() -> new TypeMismatch("it is not a number"))
                    .toString();
        }
        BigDecimal number = number(numeral, value, leaf);
        if (number.signum() == 0) {
            return value.bare().startsWith("-") ? "-0.0" : "0.0";
        }
        boolean single = leaf.type().typeId() == Type.TypeID.FLOAT;
        String digits = number.toString();
        if (Math.abs(number.precision() - number.scale()) > 30) {
            double nearest = single ? Float.parseFloat(digits) : Double.parseDouble(digits);
            require(
                    Double.isFinite(nearest) && nearest != 0,
                    digits,
                    "it is out of range for " + (single ? "FLOAT" : "DOUBLE"));
        }
        // A fraction is expected to be rounded here, but a whole number may be an identifier.
        if (!numeral.fractional()
                && number.scale() == 0
                && !(single ? NumberRange.fitsFloat(number) : NumberRange.fitsDouble(number))) {
            throw new TypeMismatch("it has more digits than a %s holds".formatted(single ? "FLOAT" : "DOUBLE"));
        }
        return digits;
    }

    private static String decimal(BigDecimal number, Types.DecimalType type) throws TypeMismatch {
        if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
            throw new TypeMismatch(
                    "it has more than %s decimal%s".formatted(type.scale(), type.scale() == 1 ? "" : "s"));
        } else if (number.signum() != 0 && number.precision() - number.scale() > type.precision() - type.scale()) {
            throw new TypeMismatch("it is out of range for " + DuckTypes.of(type));
        }
        return number.setScale(type.scale(), RoundingMode.UNNECESSARY).toPlainString();
    }

    private DateTimeText moment(String text, String what) throws TypeMismatch {
        return DatePattern.parse(text, options.dateFormat())
                .or(() -> DateTimeText.parseDistant(text))
                .orElseThrow(() -> new TypeMismatch("it is not " + what
                        + (options.dateFormat().isPresent()
                                ? " of the given date_format"
                                : "; if it is spelled unusually, give date_format")));
    }

    private static String date(DateTimeText moment, InferredType.Leaf leaf) throws TypeMismatch {
        LocalDate day = day(moment, leaf);
        boolean midnight = moment.time() == null || moment.time().equals(LocalTime.MIDNIGHT);
        return require(midnight && isUtcOrLocal(moment), spell(day), "it has a time of day");
    }

    private static LocalDate day(DateTimeText moment, InferredType.Leaf leaf) throws TypeMismatch {
        if (!moment.hasDate()) {
            throw new TypeMismatch("it has no date");
        }
        DateTimeText.Order order = moment.isAmbiguous()
                ? leaf.order()
                        .orElseThrow(
                                () -> TypeMismatch.ambiguous(
                                        "the day may come first, or the month. Give date_format, such as '%d/%m/%Y' or '%m/%d/%Y'"))
                : moment.evidence().orElse(DateTimeText.Order.DAY_FIRST);
        return requireNonNull(moment.date(order));
    }

    private static String time(DateTimeText moment) throws TypeMismatch {
        if (moment.hasDate() || moment.time() == null) {
            throw new TypeMismatch("it is not a time of day");
        }
        return require(!moment.hasNanos(), clock(moment.time()), "it is finer than a microsecond");
    }

    private String timestamp(DateTimeText moment, InferredType.Leaf leaf) throws TypeMismatch {
        LocalDateTime local = day(moment, leaf).atTime(requireNonNullElse(moment.time(), LocalTime.MIDNIGHT));
        boolean nanos = leaf.type().typeId() == Type.TypeID.TIMESTAMP_NANO;
        if (!nanos && moment.hasNanos()) {
            throw new TypeMismatch("it is finer than a microsecond");
        } else if (nanos && (local.getYear() < FIRST_NANO_YEAR || local.getYear() > LAST_NANO_YEAR)) {
            throw new TypeMismatch("it is out of range for a timestamp in nanoseconds");
        } else if (!DuckTypes.isZoned(leaf.type())) {
            return require(
                    isUtcOrLocal(moment), stamp(local), "it has an offset from UTC, and the column has no time zone");
        }
        // Of an hour that the clocks repeat, DuckDB takes the later too.
        ZonedDateTime zoned =
                local.atZone(requireNonNullElse(moment.offset(), zone)).withLaterOffsetAtOverlap();
        return stamp(zoned.withZoneSameInstant(ZoneOffset.UTC).toLocalDateTime()) + "+00";
    }

    private static boolean isUtcOrLocal(DateTimeText moment) {
        return moment.offset() == null || moment.offset().equals(ZoneOffset.UTC);
    }

    private static String stamp(LocalDateTime moment) {
        return spell(moment.toLocalDate()) + " " + clock(moment.toLocalTime());
    }

    private static String spell(LocalDate day) {
        String iso = day.toString();
        return day.getYear() < 1
                ? String.format(
                        Locale.ROOT, "%04d-%02d-%02d (BC)", 1 - day.getYear(), day.getMonthValue(), day.getDayOfMonth())
                : iso.substring(iso.startsWith("+") ? 1 : 0);
    }

    private static String clock(LocalTime time) {
        return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
    }

    private static String require(boolean condition, String spelling, String reason) throws TypeMismatch {
        if (!condition) {
            throw new TypeMismatch(reason);
        }
        return spelling;
    }
}
