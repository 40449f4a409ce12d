package dev.growler.parser.lexer;

/** One token as it was written, and the index at which it starts in the user's text. */
public record Token(Kind kind, String text, int offset) {
    public enum Kind {
        /** A keyword or an unquoted name. */
        WORD,
        /** In double quotes or in backquotes. */
        QUOTED_NAME,
        /** {@code 'text'}, {@code E'text'}, {@code $$text$$} or {@code $tag$text$tag$}. */
        STRING,
        NUMBER,
        /** {@code ?}, {@code ?1}, {@code $1} or {@code $name}. */
        PARAMETER,
        SYMBOL,
        COMMENT,
        /** A string, name or comment that is still open at the end of the text. */
        UNTERMINATED
    }

    public int end() {
        return offset + text.length();
    }

    /** Whether this is the given word, in any case, or the given symbol. Nothing quoted is. */
    public boolean is(String wordOrSymbol) {
        if ((kind != Kind.WORD && kind != Kind.SYMBOL) || text.length() != wordOrSymbol.length()) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            if (Characters.toUpperCase(text.charAt(i)) != Characters.toUpperCase(wordOrSymbol.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** A name without quotes, a string's content, or a parameter's name or number (empty for a bare {@code ?}). */
    public String value() {
        return switch (kind) {
            case QUOTED_NAME, STRING -> Quoting.unquote(text);
            case PARAMETER -> text.substring(1);
            case WORD, NUMBER, SYMBOL, COMMENT, UNTERMINATED -> text;
        };
    }
}
