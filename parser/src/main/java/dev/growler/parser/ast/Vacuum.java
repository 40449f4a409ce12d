package dev.growler.parser.ast;

import java.time.Duration;
import java.util.Optional;

/** {@code VACUUM}. */
public record Vacuum(Name table, Optional<Duration> retain) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
