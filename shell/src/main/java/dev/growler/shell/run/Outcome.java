package dev.growler.shell.run;

import dev.growler.parser.lexer.Lexer;
import dev.growler.shell.script.ScriptStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** How one statement of a script ended. */
public record Outcome(ScriptStatement statement, Duration time, Optional<SQLException> failure) {
    boolean isAssertion() {
        return Lexer.tokens(statement.span()).stream()
                .dropWhile(token -> token.is("EXPLAIN") || token.is("ANALYZE"))
                .limit(1)
                .anyMatch(token -> token.is("ASSERT"));
    }
}
