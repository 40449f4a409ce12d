package dev.growler.formats.types;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.Predicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What a set of numbers needs of a type. */
public final class NumberRange implements Serializable {
    private static final long serialVersionUID = 1L;

    static final int MAX_PRECISION = 38;

    public static final int DOUBLE_DIGITS = 15;
    public static final int FLOAT_DIGITS = 6;
    private static final int INT_DIGITS = 9;

    private boolean fractional;
    private boolean nonFinite;
    private boolean beyondInt;
    private boolean beyondLong;
    private boolean beyondFloat;
    private boolean beyondDouble;
    private int fewestDigits = Integer.MAX_VALUE;
    private int wholeDigits;
    private int scale;

    void add(BigDecimal number, boolean hasFraction) {
        int whole = number.signum() == 0 ? 0 : number.precision() - number.scale();
        fractional |= hasFraction;
        fewestDigits = Math.min(fewestDigits, whole);
        wholeDigits = Math.max(wholeDigits, whole);
        if (number.scale() > scale) {
            scale = Math.max(scale, number.stripTrailingZeros().scale());
        }
        if (whole > INT_DIGITS) {
            int bits = whole > MAX_PRECISION
                    ? Integer.MAX_VALUE
                    : number.toBigInteger().bitLength();
            beyondInt |= bits >= Integer.SIZE;
            beyondLong |= bits >= Long.SIZE && !hasFraction;
        }
        beyondFloat = beyondFloat || !fitsFloat(number);
        beyondDouble = beyondDouble || !fitsDouble(number);
    }

    void addNonFinite() {
        fractional = true;
        nonFinite = true;
    }

    void add(NumberRange other) {
        fractional |= other.fractional;
        nonFinite |= other.nonFinite;
        beyondInt |= other.beyondInt;
        beyondLong |= other.beyondLong;
        beyondFloat |= other.beyondFloat;
        beyondDouble |= other.beyondDouble;
        fewestDigits = Math.min(fewestDigits, other.fewestDigits);
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
    }

    /** A spreadsheet counts the days from 1927 to 2173 with five digits. */
    boolean mayBeSerialDays() {
        return fewestDigits == 5 && wholeDigits == 5;
    }

    /** The first of BIGINT, DOUBLE, DECIMAL and text that loses no digit. */
    Type type() {
        if (!fractional && !beyondLong) {
            return Types.LongType.get();
        } else if (!beyondLong && !beyondDouble) {
            return Types.DoubleType.get();
        }
        return nonFinite || wholeDigits + scale > MAX_PRECISION
                ? Types.StringType.get()
                : Types.DecimalType.of(MAX_PRECISION, scale);
    }

    /** The type, or what Iceberg can promote it to if the numbers need that. */
    Type widen(Type type) {
        if (type instanceof Types.DecimalType decimal) {
            int needed = Math.min(MAX_PRECISION, wholeDigits + decimal.scale());
            return Types.DecimalType.of(Math.max(decimal.precision(), needed), decimal.scale());
        } else if (type.typeId() == Type.TypeID.INTEGER && beyondInt) {
            return Types.LongType.get();
        }
        return type.typeId() == Type.TypeID.FLOAT && beyondFloat ? Types.DoubleType.get() : type;
    }

    public static boolean fitsDouble(BigDecimal number) {
        return (number.precision() <= DOUBLE_DIGITS && Math.abs(number.scale()) < 290)
                || keepsDigits(number, Double.parseDouble(number.toString()));
    }

    public static boolean fitsFloat(BigDecimal number) {
        return (number.precision() <= FLOAT_DIGITS && Math.abs(number.scale()) < 30)
                || keepsDigits(number, Float.parseFloat(number.toString()));
    }

    public static boolean isPowerOfTwo(double binary) {
        return Math.abs(binary) == Math.scalb(1.0, Math.getExponent(binary));
    }

    /** Whether the binary number, printed with as many digits, is the written one again. */
    private static boolean keepsDigits(BigDecimal written, double binary) {
        if (!Double.isFinite(binary)) {
            return false;
        }
        BigDecimal digits = written.stripTrailingZeros();
        var exact = new BigDecimal(binary);
        Predicate<RoundingMode> returns =
                mode -> exact.round(new MathContext(digits.precision(), mode)).compareTo(digits) == 0;
        // Just above a power of two, the shortest spelling is not always the nearest.
        return returns.test(RoundingMode.HALF_EVEN)
                || (isPowerOfTwo(binary)
                        && digits.scale() > 0
                        && digits.precision() == DOUBLE_DIGITS + 1
                        && returns.test(RoundingMode.UP));
    }
}
