package dev.growler.formats.types;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A way to spell bytes in text. Both use a backslash and an x, so a column's values have to show which it is. */
enum ByteText {
    /** DuckDB's, and so Growler's: ASCII, with an escape such as {@code \xFF} for each other byte. */
    ESCAPES,
    /** PostgreSQL's: one {@code \x}, and then two lower-case digits for each byte. */
    HEX;

    private static final Pattern ESCAPED = Pattern.compile("(?:[\\x00-\\x7f&&[^\\\\]]|\\\\x\\p{XDigit}{2})*+");
    private static final Pattern HEXED = Pattern.compile("\\\\x(?:[0-9a-f]{2})*+");
    /** The escapes that DuckDB writes and that have no letter, as its letters are capitals. */
    private static final Pattern SHARED_START = Pattern.compile("\\\\x(?:[0189]\\d|22|27)");

    /** The way in which alone a text can have been written. It is empty for a text that fits both. */
    static Optional<ByteText> shownBy(String text) {
        if (!text.startsWith("\\x") || !HEXED.matcher(text).matches()) {
            return Optional.of(ESCAPES);
        }
        return SHARED_START.matcher(text).lookingAt() ? Optional.empty() : Optional.of(HEX);
    }

    /** The bytes in DuckDB's spelling. The ways are those that the column's values show. */
    static String spell(String text, Set<ByteText> ways) throws TypeMismatch {
        boolean isOneByte = text.length() == "\\x00".length();
        ByteText way = shownBy(text)
                .or(() -> isOneByte
                        ? Optional.of(ESCAPES)
                        : ways.stream().filter(only -> ways.size() == 1).findFirst())
                .orElseThrow(
                        () -> TypeMismatch.ambiguous(
                                "its digits may all be hexadecimal, or only the first two. Say which in add_columns, with unhex(x[3:]) or x::BLOB"));
        if (way == HEX) {
            return text.substring(2).replaceAll("..", "\\\\x$0");
        } else if (!ESCAPED.matcher(text).matches()) {
            throw new TypeMismatch("it is not binary data, which is written as in \\x00\\xFF");
        }
        return text;
    }
}
