package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** What a column is given: an expression, or the word DEFAULT. */
public record Value(Span text) {
    public boolean isDefault() {
        return text.text().equalsIgnoreCase("DEFAULT");
    }
}
