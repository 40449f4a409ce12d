package dev.growler.parser.ast;

import java.util.Optional;

/** {@code REFRESH} of one materialized view, or else of all, in a schema or in the catalog. */
public record Refresh(Optional<Name> view, Optional<Name> schema, Way way) implements Statement {
    public enum Way {
        CHEAPEST,
        FULL,
        INCREMENTAL
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
