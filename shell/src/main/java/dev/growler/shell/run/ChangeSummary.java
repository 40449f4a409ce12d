package dev.growler.shell.run;

import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Words an update count after its statement's verb. */
final class ChangeSummary {
    private static final Map<String, String> PARTICIPLES = Map.of(
            "INSERT",
            "inserted",
            "UPDATE",
            "updated",
            "DELETE",
            "deleted",
            "TRUNCATE",
            "deleted",
            "MERGE",
            "merged",
            "ERASE",
            "erased");

    private ChangeSummary() {}

    /** Empty for a definition or a setting. A change always reports, since "0 rows" is news. */
    static Optional<String> of(Span statement, long count) {
        String rows = count == 1 ? "1 row " : count + " rows ";
        String participle = PARTICIPLES.get(verb(Lexer.tokens(statement)));
        if (participle != null) {
            return Optional.of(rows + participle);
        }
        return count > 0 ? Optional.of(rows + "written") : Optional.empty();
    }

    /** The first word, or the one that follows the last query of a leading WITH. */
    private static String verb(List<Token> tokens) {
        if (!tokens.get(0).is("WITH")) {
            return upperCase(tokens.get(0));
        }
        int depth = 0;
        for (int i = 1; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && token.is(")") && PARTICIPLES.containsKey(upperCase(tokens.get(i + 1)))) {
                return upperCase(tokens.get(i + 1));
            }
        }
        return "";
    }

    private static String upperCase(Token token) {
        return token.text().toUpperCase(Locale.ROOT);
    }
}
