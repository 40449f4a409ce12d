package dev.growler.formats.rows;

import dev.growler.common.Names;
import java.util.regex.Pattern;

/**
 * What a cell's number format says of its number. A sheet stores dates and codes as numbers, and only this tells.
 *
 * @param mask for a code, how it is shown, with {@link #DIGIT} in the place of each digit
 */
record CellFormat(Meaning meaning, String mask) {
    enum Meaning {
        NUMBER,
        CODE,
        DATE,
        TIMESTAMP,
        TIME,
        DURATION
    }

    static final CellFormat GENERAL = new CellFormat(Meaning.NUMBER, "");

    /** XML cannot hold this character, so no format has it as text. */
    private static final char DIGIT = '\0';

    /** Excel takes no longer format. */
    private static final int LONGEST = 255;

    /** Literal text, padding, colours, locales, fractions of seconds, and the sections for other than positive numbers. */
    private static final Pattern DECORATION =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|standard|(?<=[s\\]])[.,]0+|;.*");

    private static final Pattern PLACEHOLDER = Pattern.compile("[0#?@]");
    private static final Pattern LITERAL = Pattern.compile("(\"[^\"]*\"|\\\\.|[-() ])");
    private static final Pattern CODE = Pattern.compile("(%1$s*+00(?:%1$s*+0)*+)(?:;.*)?".formatted(LITERAL));
    private static final Pattern CODE_PIECE = Pattern.compile("\"([^\"]*)\"|\\\\(.)|0");

    static CellFormat of(String pattern) {
        if (pattern.length() > LONGEST) {
            return GENERAL;
        }
        var code = CODE.matcher(pattern);
        if (code.matches()) {
            return new CellFormat(
                    Meaning.CODE,
                    CODE_PIECE
                            .matcher(code.group(1))
                            .replaceAll(piece -> piece.group().equals("0") ? String.valueOf(DIGIT) : "$1$2"));
        }
        return new CellFormat(meaning(DECORATION.matcher(Names.fold(pattern)).replaceAll("")), "");
    }

    private static Meaning meaning(String codes) {
        boolean time = codes.contains("h") || codes.contains("s");
        if (PLACEHOLDER.matcher(codes).find()) {
            return Meaning.NUMBER;
        } else if (codes.contains("[")) {
            return Meaning.DURATION;
        } else if (codes.contains("y") || codes.contains("d") || (codes.contains("m") && !time)) {
            return time ? Meaning.TIMESTAMP : Meaning.DATE;
        }
        return time ? Meaning.TIME : Meaning.NUMBER;
    }

    /** A format for which a workbook stores only the id. Those from 27 to 36 and from 50 on are East Asian and Thai. */
    static CellFormat builtIn(String id) {
        return new CellFormat(
                switch (id) {
                    case "14", "15", "16", "17", "27", "28", "29", "30", "31", "34", "35", "36" -> Meaning.DATE;
                    case "50", "51", "52", "53", "54", "55", "56", "57", "58", "71", "72", "73", "74", "81" ->
                        Meaning.DATE;
                    case "22", "77" -> Meaning.TIMESTAMP;
                    case "18", "19", "20", "21", "32", "33", "45", "47", "75", "76", "78", "80" -> Meaning.TIME;
                    case "46", "79" -> Meaning.DURATION;
                    default -> Meaning.NUMBER;
                },
                "");
    }

    /** Shows the digits as a code. Those for which the mask has no room stand at its first place. */
    String code(String digits) {
        var shown = new StringBuilder(mask);
        int first = mask.indexOf(DIGIT);
        int left = digits.length();
        for (int place = mask.lastIndexOf(DIGIT); place >= 0; place = mask.lastIndexOf(DIGIT, place - 1)) {
            shown.setCharAt(place, left > 0 ? digits.charAt(--left) : '0');
        }
        return shown.insert(first, digits, 0, left).toString();
    }
}
