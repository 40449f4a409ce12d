package dev.growler.planner.tree;

import java.util.Map;

/** The kinds of parsed and bound expressions that we tell apart, by DuckDB's names. */
public enum ExpressionKind {
    COMPARE_EQUAL,
    COMPARE_NOTEQUAL,
    COMPARE_LESSTHAN,
    COMPARE_LESSTHANOREQUALTO,
    COMPARE_GREATERTHAN,
    COMPARE_GREATERTHANOREQUALTO,
    COMPARE_DISTINCT_FROM,
    COMPARE_NOT_DISTINCT_FROM,
    COMPARE_BETWEEN,
    COMPARE_NOT_BETWEEN,
    COMPARE_IN,
    COMPARE_NOT_IN,
    CONJUNCTION_AND,
    CONJUNCTION_OR,
    OPERATOR_NOT,
    OPERATOR_IS_NULL,
    OPERATOR_IS_NOT_NULL,
    OPERATOR_CAST,
    OPERATOR_COALESCE,
    VALUE_CONSTANT,
    VALUE_PARAMETER,
    CASE_EXPR,
    LAMBDA,
    SUBQUERY,
    STAR,
    COLUMN_REF,
    POSITIONAL_REFERENCE,
    FUNCTION,
    BOUND_REF,
    BOUND_AGGREGATE,
    OTHER;

    private static final Map<String, ExpressionKind> KINDS = TreeNode.byName("", values());

    static ExpressionKind named(String name) {
        return KINDS.getOrDefault(name, OTHER);
    }

    public boolean isComparison() {
        return name().startsWith("COMPARE_");
    }

    /** Whether it is IN or NOT IN. */
    public boolean testsMembership() {
        return this == COMPARE_IN || this == COMPARE_NOT_IN;
    }

    /** Whether it is IS DISTINCT FROM or IS NOT DISTINCT FROM. */
    public boolean testsDistinctness() {
        return this == COMPARE_DISTINCT_FROM || this == COMPARE_NOT_DISTINCT_FROM;
    }
}
