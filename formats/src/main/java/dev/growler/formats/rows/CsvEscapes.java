package dev.growler.formats.rows;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Adds an escape character to FastCSV, which has none. An escaped quote, delimiter or line break is hidden from it as
 * a noncharacter, and is put back in the cell.
 */
final class CsvEscapes {
    private static final char FIRST_HIDDEN = '\ufdd8';
    private static final String LETTERS = "bfnrtv0";
    private static final String CONTROLS = "\b\f\n\r\t\u000b\0";

    private final CsvDialect dialect;

    /** The characters that lose their meaning after an escape. */
    private final String specials;

    CsvEscapes(CsvDialect dialect) {
        this.dialect = dialect;
        this.specials = dialect.isTextFormat() ? dialect.delimiter().charAt(0) + "\n\r" : dialect.quote();
    }

    Reader hide(Reader text) {
        if (dialect.escape().isEmpty()) {
            return text;
        }
        char escape = dialect.escape().charAt(0);
        return new FilterReader(text) {
            private boolean escaped;

            @Override
            public int read(char[] chars, int offset, int length) throws IOException {
                int count = in.read(chars, offset, length);
                for (int i = offset; i < offset + count; i++) {
                    if (escaped && specials.indexOf(chars[i]) >= 0) {
                        chars[i] = (char) (FIRST_HIDDEN + specials.indexOf(chars[i]));
                    }
                    escaped = !escaped && chars[i] == escape;
                }
                return count;
            }
        };
    }

    /** The value of a cell. Where cells may have quotes, an escape counts only inside them. */
    String resolve(String cell, boolean inQuotes) {
        if (dialect.escape().isEmpty() || !cell.contains(dialect.escape())) {
            return cell;
        }
        char escape = dialect.escape().charAt(0);
        var value = new StringBuilder(cell.length());
        for (int i = 0; i < cell.length(); i++) {
            if (cell.charAt(i) != escape || i == cell.length() - 1) {
                value.append(cell.charAt(i));
                continue;
            }
            char next = cell.charAt(++i);
            boolean hidden = next >= FIRST_HIDDEN && next < FIRST_HIDDEN + specials.length();
            char meant = hidden ? specials.charAt(next - FIRST_HIDDEN) : next;
            if (dialect.isTextFormat() && !hidden && LETTERS.indexOf(next) >= 0) {
                value.append(CONTROLS.charAt(LETTERS.indexOf(next)));
            } else if ((inQuotes || dialect.isTextFormat()) && (hidden || next == escape)) {
                value.append(meant);
            } else {
                value.append(escape).append(meant);
            }
        }
        return value.toString();
    }
}
