package dev.growler.cluster.route;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;

/**
 * Proves that a query works row by row: that its rows are those that it gives for each split of some relations,
 * put together. Whatever is not known to be so is {@link IndivisibleQuery}.
 */
final class RowwiseProof {
    /** How an operator's rows depend on the divided relations. */
    private enum Rows {
        /** Each comes of one of their rows. */
        DIVIDED,
        /** Every task gets the same. */
        FIXED,
        NONE
    }

    /** They need no agreement between tasks, but a task that runs again gives other rows. */
    static final Set<String> RANDOM = Set.of("random", "uuid", "uuidv4", "uuidv7", "gen_random_uuid");

    private static final Set<String> OF_CONNECTION = Set.of(
            "nextval",
            "currval",
            "setval",
            "setseed",
            "write_log",
            "stats",
            "vector_type",
            "txid_current",
            "current_connection_id",
            "current_query",
            "current_query_id",
            "current_transaction_id");

    private static final Set<String> PURE_TABLES =
            Set.of("range", "generate_series", "unnest", "json_each", "json_tree", "repeat", "repeat_row");

    /** They do not depend on the order of their rows. */
    private static final Set<String> STABLE_AGGREGATES = Set.of(
            "count",
            "count_star",
            "count_if",
            "sum",
            "avg",
            "min",
            "max",
            "bool_and",
            "bool_or",
            "bit_and",
            "bit_or",
            "bit_xor",
            "median",
            "quantile_cont",
            "quantile_disc");

    private static final Set<String> KEEPING_LEFT = Set.of("INNER", "LEFT", "SEMI", "ANTI", "MARK", "SINGLE");
    private static final Set<String> KEEPING_RIGHT = Set.of("INNER", "RIGHT", "RIGHT_SEMI", "RIGHT_ANTI");

    /** Starts the name under which DuckDB keeps the outer rows of a correlated subquery. */
    private static final String OUTER_ROWS = "__duckdb_delim_";

    private final Set<String> divided;
    private final boolean addressed;
    private final Map<Long, Rows> shared = new HashMap<>();
    private final Set<Long> outerRows = new HashSet<>();

    private RowwiseProof(Set<String> divided, boolean addressed) {
        this.divided = divided;
        this.addressed = addressed;
    }

    /** @param addressed whether the one divided relation is a statement's target, whose rows keep their addresses */
    static void prove(QueryPlan plan, Set<String> divided, boolean addressed) {
        QueryPlan.objects(plan.root()).forEach(RowwiseProof::checkPortable);
        if (new RowwiseProof(divided, addressed).of(plan.root()) == Rows.FIXED) {
            throw new IndivisibleQuery("its rows do not come from those of one table");
        }
    }

    private static void checkPortable(JsonNode node) {
        String function = node.has("expression_class") ? QueryPlan.functionOf(node) : "";
        // With one argument it takes today's date from the transaction.
        if (OF_CONNECTION.contains(function)
                || (function.equals("age") && node.path("children").size() == 1)) {
            throw new IndivisibleQuery("it calls " + function);
        } else if (!node.path("collation").asText().isEmpty()) {
            throw new IndivisibleQuery("it uses a collation");
        }
    }

    private Rows of(JsonNode node) {
        JsonNode input = node.path("children").path(0);
        Rows rows = switch (QueryPlan.kind(node)) {
            case "GET" -> scan(node);
            case "PROJECTION", "FILTER", "UNNEST", "EXPRESSION_GET" -> of(input);
            case "DUMMY_SCAN", "CHUNK_GET" -> Rows.FIXED;
            case "EMPTY_RESULT" -> Rows.NONE;
            case "COMPARISON_JOIN", "ANY_JOIN", "CROSS_PRODUCT" -> join(node);
            case "UNION" -> node.path("setop_all").asBoolean() ? union(node) : distinct(union(node));
            case "DISTINCT" ->
                node.path("distinct_type").asText().equals("DISTINCT")
                        ? distinct(of(input))
                        : never("it has a DISTINCT ON");
            case "EXCEPT", "INTERSECT" -> fixed(node, "it compares whole sets of rows");
            case "MATERIALIZED_CTE" -> with(node);
            case "CTE_REF" -> shared.getOrDefault(node.path("cte_index").asLong(), Rows.FIXED);
            case "AGGREGATE_AND_GROUP_BY" -> aggregate(node);
            case "ORDER_BY" -> fixed(node, "it sorts rows");
            case "LIMIT", "TOP_N" -> never("it has a LIMIT");
            case "WINDOW" -> never("it has a window function");
            case "SAMPLE" -> never("it takes a sample");
            case "RECURSIVE_CTE" -> never("it is recursive");
            default -> never("it has a step of the kind " + QueryPlan.kind(node));
        };
        if (rows == Rows.FIXED && QueryPlan.calls(node, RANDOM::contains)) {
            return never("every task would have to draw the same random values");
        }
        return rows;
    }

    private Rows scan(JsonNode node) {
        Optional<String> marker = QueryPlan.markerOf(node);
        if (marker.isEmpty() && !PURE_TABLES.contains(QueryPlan.functionOf(node))) {
            return never("it reads " + QueryPlan.functionOf(node));
        }
        for (JsonNode column : node.path("column_indexes")) {
            // The largest index stands for the rowid.
            if (QueryPlan.functionOf(node).equals("seq_scan")
                    && column.path("index").asText().equals(Long.toUnsignedString(-1))) {
                return never("it needs the rows' numbers");
            }
        }
        if (node.has("children")) {
            return of(node.path("children").path(0));
        }
        return marker.filter(divided::contains).isPresent() ? Rows.DIVIDED : Rows.FIXED;
    }

    private Rows join(JsonNode node) {
        Rows left = of(node.path("children").path(0));
        Rows right = of(node.path("children").path(1));
        String type = node.path("join_type").asText("INNER");
        if (left != Rows.DIVIDED && right != Rows.DIVIDED) {
            return Rows.FIXED;
        } else if (left == right) {
            return never("it joins two large tables");
        }
        return (left == Rows.DIVIDED ? KEEPING_LEFT : KEEPING_RIGHT).contains(type)
                ? Rows.DIVIDED
                : never("a join needs to know which rows have no partner in all of the large table");
    }

    private Rows union(JsonNode node) {
        Set<Rows> branches = EnumSet.noneOf(Rows.class);
        node.path("children").forEach(branch -> branches.add(of(branch)));
        branches.remove(Rows.NONE);
        return branches.size() > 1
                ? never("only some branches of a UNION read a table")
                : branches.stream().findFirst().orElse(Rows.NONE);
    }

    /** Rows with different addresses are distinct, and those with one address are in one task. */
    private Rows distinct(Rows input) {
        return input == Rows.DIVIDED && !addressed ? never("it removes duplicates") : input;
    }

    private Rows with(JsonNode node) {
        long index = node.path("table_index").asLong();
        shared.put(index, of(node.path("children").path(0)));
        if (node.path("ctename").asText().startsWith(OUTER_ROWS)) {
            outerRows.add(index);
        }
        return of(node.path("children").path(1));
    }

    private Rows aggregate(JsonNode node) {
        JsonNode input = node.path("children").path(0);
        if (!node.has("expressions")
                && QueryPlan.kind(input).equals("CTE_REF")
                && outerRows.contains(input.path("cte_index").asLong())) {
            // These are the values for which a subquery is asked, and its answer for one does not depend on the others.
            return Rows.FIXED;
        }
        List<String> functions = StreamSupport.stream(node.path("expressions").spliterator(), false)
                .map(QueryPlan::functionOf)
                .toList();
        // A scalar subquery takes its first row, and counts to see that there is no other.
        boolean isScalar = !node.has("groups") && functions.equals(List.of("first", "count_star"));
        Rows rows = fixed(node, "it aggregates rows");
        return isScalar || STABLE_AGGREGATES.containsAll(functions)
                ? rows
                : never("an aggregate depends on the order of its rows");
    }

    private Rows fixed(JsonNode node, String otherwise) {
        for (JsonNode input : node.path("children")) {
            if (of(input) == Rows.DIVIDED) {
                return never(otherwise);
            }
        }
        return Rows.FIXED;
    }

    private static Rows never(String reason) {
        throw new IndivisibleQuery(reason);
    }
}
