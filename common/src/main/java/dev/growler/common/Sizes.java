package dev.growler.common;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers of bytes as people write them, in multiples of 1024. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,6}) ?([kmgt]?)i?b?");
    private static final String UNITS = "kmgt";

    private Sizes() {}

    public static OptionalLong parse(String size) {
        Matcher amount = SIZE.matcher(Names.fold(size));
        return amount.matches()
                ? OptionalLong.of(Long.parseLong(amount.group(1))
                        << (amount.group(2).isEmpty() ? 0 : 10 * (UNITS.indexOf(amount.group(2)) + 1)))
                : OptionalLong.empty();
    }

    /** As in 1.5 GB. */
    public static String print(long bytes) {
        int unit = Math.min(UNITS.length(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return unit == 0
                ? bytes + " bytes"
                : String.format(Locale.ROOT, "%.1f %SB", (double) bytes / (1L << (10 * unit)), UNITS.charAt(unit - 1));
    }
}
