package dev.growler.shell.script;

import dev.growler.parser.lexer.Span;

/** A statement with the text around it, for errors to quote. The span's offset counts from the passage's start. */
public record ScriptStatement(Passage passage, Span span) {
    public String sql() {
        return span.text();
    }
}
