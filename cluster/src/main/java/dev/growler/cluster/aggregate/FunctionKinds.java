package dev.growler.cluster.aggregate;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TreeNode;
import java.util.HashSet;
import java.util.Set;

/** What the names of a connection's functions stand for. */
record FunctionKinds(Set<String> aggregates, Set<String> macros) {
    /** DuckDB's own macros that users mostly put around aggregates. Any other might hide one. */
    private static final Set<String> PLAIN_MACROS =
            Set.of("nullif", "round_even", "roundbankers", "split_part", "fdiv", "fmod", "date_add");

    static FunctionKinds of(Duck duck) {
        var functions = new FunctionKinds(new HashSet<>(), new HashSet<>());
        duck.forEach(
                // A macro with the name of a built-in scalar function is ours, and stands for that function.
                Sql.of("""
                        SELECT DISTINCT lower(function_name), function_type = 'macro', internal FROM duckdb_functions()
                        QUALIFY function_type = 'aggregate' OR (function_type = 'macro'
                          AND NOT bool_or(internal AND function_type = 'scalar') OVER (PARTITION BY function_name))
                        """), row -> {
                    if (!row.getBoolean(3) || !PLAIN_MACROS.contains(row.getString(1))) {
                        (row.getBoolean(2) ? functions.macros : functions.aggregates).add(row.getString(1));
                    }
                });
        return functions;
    }

    boolean isAggregate(TreeNode node) {
        return isCall(node, aggregates);
    }

    boolean isMacro(TreeNode node) {
        return isCall(node, macros);
    }

    /** Whether a part of a SELECT has an aggregate outside its subqueries. */
    boolean hasAggregate(TreeNode tree) {
        return tree.walk(part -> !(part instanceof QueryNode)).anyMatch(this::isAggregate);
    }

    private static boolean isCall(TreeNode node, Set<String> functions) {
        return node instanceof ParsedExpression call
                && call.is(ExpressionKind.FUNCTION)
                && functions.contains(call.function());
    }
}
