package dev.growler.parser;

import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.QueryStart;

/** {@code EXPLAIN [ANALYZE] [(option, …)]}, and the index of the token at which the explained statement starts. */
record ExplainPrefix(boolean analyze, boolean hasOptions, int statement) {
    static ExplainPrefix at(Tokens tokens, int start) {
        boolean analyze = tokens.are(start + 1, "ANALYZE") || tokens.are(start + 1, "ANALYSE");
        int next = analyze ? start + 2 : start + 1;
        boolean hasOptions = tokens.are(next, "(") && !QueryStart.startAt(tokens, next + 1);
        return new ExplainPrefix(analyze, hasOptions, hasOptions ? tokens.after(next) : next);
    }
}
