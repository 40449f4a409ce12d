package dev.growler.parser.ast;

import java.util.Optional;

/**
 * {@code COMMENT ON}. {@code IS NULL} removes the comment.
 *
 * @param name a column's starts with its table's; as both can be nested, only the catalog can tell where they meet
 */
public record CommentOn(Subject subject, Name name, Optional<String> comment) implements Statement {
    public enum Subject {
        SCHEMA,
        TABLE,
        VIEW,
        COLUMN
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
