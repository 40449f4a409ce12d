package dev.growler.parser.ast;

import java.util.List;

/** {@code SET schema} or {@code SET search_path}. Without values it is their {@code RESET}. */
public record SetSearchPath(List<NameOrConstant> values, boolean takesSeveral) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
