package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;

/** {@code COPY INTO}. An option's key is in lower case, unless it is quoted. */
public record CopyInto(Destination destination, Source source, List<TransformCall> partitioning, List<Property> options)
        implements Statement {

    public sealed interface Destination {}

    /** Every row goes to each of them. */
    public record Tables(List<Name> names) implements Destination {}

    /** {@code TABLES BY column}. */
    public record Routed(Identifier column) implements Destination {}

    public sealed interface Source permits Query, Files {}

    /** A constant: a path, a glob or a folder, or a list of them. */
    public record Files(Span paths) implements Source {
        /** Whether it is the word STDIN. */
        public boolean isStandardInput() {
            return paths.text().equalsIgnoreCase("STDIN");
        }
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
