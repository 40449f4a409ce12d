package dev.growler.parser.ast;

import java.time.Duration;
import java.util.Optional;

/** {@code OPTIMIZE}, {@code VACUUM} or {@code CHECK} of {@code ALL TABLES}. */
public record AllTables(Action action, Optional<Name> schema, Optional<Duration> retain) implements Statement {
    public enum Action {
        OPTIMIZE,
        VACUUM,
        CHECK
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
