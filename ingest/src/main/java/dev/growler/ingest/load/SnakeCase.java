package dev.growler.ingest.load;

/**
 * Writes a name as words in lower case with one underscore between them, as in {@code http_code} for {@code HTTPCode}.
 * Tables keep these names, so the rule cannot change:
 *
 * <ul>
 *   <li>Words consist of letters, digits and all visible characters outside ASCII. The signs {@code + * @ |} count as
 *       the letters {@code x x a l}. Every other character separates words.
 *   <li>A capital starts a word if it follows a small letter or a digit, or if a small letter follows it.
 *   <li>A name that starts with a separator or a digit gets an underscore in front.
 *   <li>At the end, each underscore and each run of other separators becomes an {@code x}.
 * </ul>
 */
final class SnakeCase {
    private static final String SIGNS = "+*@|";
    private static final String LETTERS_FOR_SIGNS = "xxal";

    private SnakeCase() {}

    static String of(String name) {
        int[] characters = name.strip().codePoints().map(SnakeCase::spelled).toArray();
        var words = new StringBuilder();
        int separators = 0;
        for (int i = 0; i < characters.length; i++) {
            int previous = i > 0 ? characters[i - 1] : '_';
            int current = characters[i];
            int next = i + 1 < characters.length ? characters[i + 1] : '_';
            if (!isInWord(current)) {
                separators += separators == 0 || current == '_' || previous == '_' ? 1 : 0;
                continue;
            }
            if (separators > 0 || (i == 0 ? Character.isDigit(current) : startsWord(previous, current, next))) {
                words.append('_');
            }
            words.appendCodePoint(Character.toLowerCase(current));
            separators = 0;
        }
        return words + "x".repeat(separators);
    }

    private static int spelled(int character) {
        int sign = SIGNS.indexOf(character);
        return sign < 0 ? character : LETTERS_FOR_SIGNS.charAt(sign);
    }

    private static boolean isInWord(int character) {
        return character < 128
                ? Character.isLetterOrDigit(character)
                : !Character.isSpaceChar(character)
                        && !Character.isISOControl(character)
                        && Character.getType(character) != Character.FORMAT;
    }

    private static boolean startsWord(int previous, int current, int next) {
        return Character.isUpperCase(current)
                && (Character.isLowerCase(previous) || Character.isDigit(previous) || Character.isLowerCase(next));
    }
}
