package dev.growler.parser.ast;

import java.util.List;

/** {@code PUBLISH BRANCH}, with the tables named after FOR. */
public record PublishBranch(NameOrConstant name, List<Name> tables) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
