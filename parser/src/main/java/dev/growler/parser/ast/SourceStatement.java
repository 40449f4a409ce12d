package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/** A statement about a live database. Each source is a constant that gives its URL. */
public sealed interface SourceStatement extends Statement {
    List<Property> options();

    @Override
    default <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }

    record Discover(Span source, List<Property> options) implements SourceStatement {}

    record Sync(Name schema, Span source, List<Property> options) implements SourceStatement {}

    /** Without a source, it is the one that the schema was last synced from. */
    record DropSync(Name schema, boolean ifExists, Optional<Span> source, List<Property> options)
            implements SourceStatement {}
}
