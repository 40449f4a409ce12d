package dev.growler.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import java.util.HexFormat;

/**
 * A decimal of any length.
 *
 * @param digits without zeros at either end, and so empty for zero
 * @param scale how many places from their end the point is. It is negative for a multiple of ten
 */
record WideNumber(boolean isNegative, String digits, int scale) {
    private static final int BILLION = 1_000_000_000;
    /** Up to this many words, long division is several times as fast as {@link BigInteger#toString()}. */
    private static final int FEW_WORDS = 16;

    /** The unscaled value is a two's complement in hexadecimal. */
    static WideNumber of(String hex, int scale) {
        boolean isNegative = !hex.isEmpty() && hex.charAt(0) >= '8';
        String all = hex.length() <= 8 * FEW_WORDS
                ? spell(magnitude(hex, isNegative))
                : new BigInteger(HexFormat.of().parseHex(hex)).abs().toString();
        int start = 0;
        int end = all.length();
        while (start < end && all.charAt(start) == '0') {
            start++;
        }
        while (start < end && all.charAt(end - 1) == '0') {
            end--;
        }
        return new WideNumber(isNegative, all.substring(start, end), start == end ? 0 : scale - (all.length() - end));
    }

    int wholeDigits() {
        return Math.max(0, digits.length() - scale);
    }

    int fractionDigits() {
        return Math.max(0, scale);
    }

    String text() {
        String sign = isNegative ? "-" : "";
        int whole = wholeDigits();
        if (scale <= 0) {
            return digits.isEmpty() ? "0" : sign + digits + "0".repeat(-scale);
        }
        return whole == 0
                ? sign + "0." + "0".repeat(scale - digits.length()) + digits
                : sign + digits.substring(0, whole) + "." + digits.substring(whole);
    }

    /** Unsigned words of 32 bits, the greatest first. */
    private static int[] magnitude(String hex, boolean isNegative) {
        int[] words = new int[(hex.length() + 7) / 8];
        long carry = 1;
        for (int i = words.length - 1, end = hex.length(); i >= 0; i--, end -= 8) {
            int start = Math.max(0, end - 8);
            long word = HexFormat.fromHexDigitsToLong(hex, start, end);
            if (isNegative) {
                word = (word ^ ((1L << (4 * (end - start))) - 1)) + carry;
                carry = word >>> Integer.SIZE;
            }
            words[i] = (int) word;
        }
        return words;
    }

    /** Divides the words down to nothing, for nine digits at a time. The result may start with zeros. */
    private static String spell(int[] words) {
        byte[] text = new byte[10 * words.length + 9];
        int start = text.length;
        int first = 0;
        while (first < words.length) {
            if (words[first] == 0) {
                first++;
                continue;
            }
            long rest = 0;
            for (int i = first; i < words.length; i++) {
                long dividend = rest << Integer.SIZE | Integer.toUnsignedLong(words[i]);
                words[i] = (int) (dividend / BILLION);
                rest = dividend % BILLION;
            }
            for (int i = 0; i < 9; i++, rest /= 10) {
                text[--start] = (byte) ('0' + rest % 10);
            }
        }
        return new String(text, start, text.length - start, ISO_8859_1);
    }
}
