package dev.growler.cluster.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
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

    static String nameOf(JsonNode call) {
        return SqlTrees.classOf(call).equals("FUNCTION")
                ? Names.fold(call.path("function_name").asText())
                : "";
    }

    boolean isAggregate(JsonNode expression) {
        return aggregates.contains(nameOf(expression));
    }

    boolean isMacro(JsonNode expression) {
        return macros.contains(nameOf(expression));
    }

    /** Those of its subqueries do not count. */
    boolean hasAggregate(JsonNode tree) {
        return SqlTrees.partsOf(tree, part -> false).anyMatch(this::isAggregate);
    }
}
