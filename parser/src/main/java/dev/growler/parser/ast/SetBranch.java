package dev.growler.parser.ast;

/** {@code SET branch}. */
public record SetBranch(NameOrConstant name, Leftover leftover) implements Statement {
    /** What a write does with a branch of that name that an earlier run left. */
    public enum Leftover {
        FAIL,
        RESUME,
        FRESH
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
