package dev.growler.parser.lexer;

/** A piece of the user's text, and the index at which it starts there. */
public record Span(String text, int offset) {
    public int end() {
        return offset + text.length();
    }

    /** The part between two offsets of the user's text. */
    public Span slice(int from, int to) {
        return new Span(text.substring(from - offset, to - offset), from);
    }
}
