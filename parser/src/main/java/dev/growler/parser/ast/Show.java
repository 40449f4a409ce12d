package dev.growler.parser.ast;

import java.util.Optional;

/** {@code SHOW subject [IN name] [LIKE 'pattern']}. */
public record Show(Subject subject, Optional<Name> in, Optional<String> like) implements Statement {
    public enum Subject {
        CATALOGS,
        SCHEMAS,
        TABLES,
        VIEWS,
        ALL_TABLES,
        MACROS,
        TYPES
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
