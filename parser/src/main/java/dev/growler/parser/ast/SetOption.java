package dev.growler.parser.ast;

import java.util.Optional;

/** {@code SET} of one of our own options or, without a value, its {@code RESET}. */
public record SetOption(Option option, Optional<NameOrConstant> value) implements Statement {
    public enum Option {
        OVERWRITE_MODE,
        SNAPSHOT_PROPERTIES
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
