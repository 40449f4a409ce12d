package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An expression in a plan. */
public final class BoundExpression extends TreeNode {
    BoundExpression(JsonNode json) {
        super(json);
    }

    public ExpressionKind kind() {
        return ExpressionKind.named(text("type"));
    }

    public boolean is(ExpressionKind kind) {
        return kind() == kind;
    }

    /** Whether a scalar function computes it, as is also true of a cast or a comparison. */
    public boolean isScalarCall() {
        return text("expression_class").equals("BOUND_FUNCTION");
    }

    public BoundType type() {
        return json.has("return_type") ? new BoundType(json.path("return_type")) : value().type();
    }

    public List<BoundExpression> operands() {
        return list("children", BoundExpression::new);
    }

    public BoundExpression operand(int index) {
        return new BoundExpression(json.path("children").path(index));
    }

    /** The type in which its function takes an operand. */
    public BoundType parameterType(int index) {
        return new BoundType(json.path("arguments").path(index));
    }

    /** What its function keeps for itself, such as the body of a lambda. */
    public TreeNode functionData() {
        return of(json.path("function_data"));
    }

    /** Its members other than the operands, the type and the function's data, such as the branches of a CASE. */
    public List<TreeNode> otherMembers() {
        return membersExcept(Set.of("children", "return_type", "function_data"));
    }

    /** The condition of a CASE's first WHEN. */
    public BoundExpression firstWhen() {
        return new BoundExpression(json.path("case_checks").path(0).path("when_expr"));
    }

    /** The position of the input column that a reference reads. */
    public int column() {
        return json.path("index").asInt();
    }

    /** The value of a constant. */
    public BoundValue value() {
        return new BoundValue(json.path("value"));
    }

    public boolean isTryCast() {
        return functionData().flag("try_cast");
    }

    /** Whether each end of a BETWEEN belongs to the range. */
    public record Ends(boolean includesLower, boolean includesUpper) {}

    public Optional<Ends> ends() {
        TreeNode ends = functionData();
        return ends.json.has("lower_inclusive") && ends.json.has("upper_inclusive")
                ? Optional.of(new Ends(ends.flag("lower_inclusive"), ends.flag("upper_inclusive")))
                : Optional.empty();
    }
}
