package dev.growler.parser.grammar;

import dev.growler.parser.lexer.Token;
import dev.growler.parser.syntax.SyntaxErrors;
import java.util.HashSet;
import java.util.Set;

/** The clauses seen so far, where they may come in any order but each only once. */
final class Clauses {
    private final Set<String> seen = new HashSet<>();

    void add(String clause, Token start) {
        add(clause, clause, start);
    }

    void add(String key, String description, Token start) {
        if (!seen.add(key)) {
            throw SyntaxErrors.syntax(start, description + " is given twice");
        }
    }
}
