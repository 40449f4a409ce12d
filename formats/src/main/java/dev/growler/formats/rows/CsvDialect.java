package dev.growler.formats.rows;

/**
 * How a delimited text is written. The quote, the escape and the comment are each one character, or empty for none.
 *
 * @param escape with a quote, what stands before a quote inside a quoted value; without one, what starts the escapes
 *     of PostgreSQL's text format
 * @param comment what a line starts with if it is to be skipped
 * @param padded whether the spaces around cells belong to the delimiter
 * @param quotesAll whether every cell is in quotes, so that these do not tell an empty string from NULL
 */
public record CsvDialect(
        String delimiter, String quote, String escape, String comment, boolean padded, boolean quotesAll) {
    static final String QUOTE = "\"";
    static final String BACKSLASH = "\\";

    /** Whether it follows RFC 4180 in all but the delimiter. */
    public boolean isStandard() {
        return quote.equals(QUOTE) && escape.isEmpty() && comment.isEmpty() && !padded;
    }

    boolean isTextFormat() {
        return quote.isEmpty() && !escape.isEmpty();
    }

    CsvDialect withQuoting(String newQuote, String newEscape) {
        return new CsvDialect(delimiter, newQuote, newEscape, comment, padded, quotesAll);
    }

    CsvDialect withHabits(boolean isPadded, boolean isAllQuoted) {
        return new CsvDialect(delimiter, quote, escape, comment, isPadded, isAllQuoted);
    }
}
