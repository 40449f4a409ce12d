package dev.growler.parser.ast;

/** {@code RESET branch}. */
public record ResetBranch() implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
