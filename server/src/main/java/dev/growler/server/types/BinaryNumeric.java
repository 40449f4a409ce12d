package dev.growler.server.types;

import dev.growler.server.wire.ByteSink;
import dev.growler.server.wire.ByteSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/** The binary form of {@code numeric}: digits of base 10,000, with the power of the first, a sign and a scale. */
final class BinaryNumeric {
    private static final int DECIMAL_DIGITS = 4;
    private static final int BASE = 10_000;
    private static final short NEGATIVE = 0x4000;

    private BinaryNumeric() {}

    static void write(BigDecimal value, ByteSink out) {
        int padding = Math.floorMod(-value.scale(), DECIMAL_DIGITS);
        String digits = value.unscaledValue().abs() + "0".repeat(padding);
        String whole = "0".repeat(Math.floorMod(-digits.length(), DECIMAL_DIGITS)) + digits;
        int count = whole.length() / DECIMAL_DIGITS;
        int weight = count - 1 - (value.scale() + padding) / DECIMAL_DIGITS;
        while (count > 0 && whole.startsWith("0000", (count - 1) * DECIMAL_DIGITS)) {
            count--;
        }
        out.int16(count)
                .int16(count == 0 ? 0 : weight)
                .int16(value.signum() < 0 ? NEGATIVE : 0)
                .int16(value.scale());
        for (int i = 0; i < count; i++) {
            out.int16(Integer.parseInt(whole, i * DECIMAL_DIGITS, (i + 1) * DECIMAL_DIGITS, 10));
        }
    }

    static BigDecimal read(ByteSource in) {
        int count = in.int16();
        int weight = in.int16();
        short sign = in.int16();
        int scale = in.int16();
        if (sign != 0 && sign != NEGATIVE) {
            throw ClientValues.noDecimal("NaN or an infinity");
        } else if (count < 0
                || IntStream.of(count, Math.abs(weight), Math.abs(scale))
                        .anyMatch(size -> size > ClientValues.MOST_DIGITS)) {
            throw ClientValues.noDecimal("so many digits");
        }
        BigInteger digits = BigInteger.ZERO;
        for (int i = 0; i < count; i++) {
            short digit = in.int16();
            if (digit < 0 || digit >= BASE) {
                throw in.malformed("a digit is out of range");
            }
            digits = digits.multiply(BigInteger.valueOf(BASE)).add(BigInteger.valueOf(digit));
        }
        return new BigDecimal(sign == 0 ? digits : digits.negate(), (count - 1 - weight) * DECIMAL_DIGITS)
                .setScale(scale, RoundingMode.UNNECESSARY);
    }
}
