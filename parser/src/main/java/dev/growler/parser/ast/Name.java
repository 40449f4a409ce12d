package dev.growler.parser.ast;

import java.util.List;

/** A dotted name: of a table, a schema or a nested field. */
public record Name(List<String> parts, int offset) {
    public static Name of(Identifier part) {
        return new Name(List.of(part.text()), part.offset());
    }

    public String last() {
        return parts.get(parts.size() - 1);
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
