package dev.growler.planner.split;

import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.JoinType;
import dev.growler.planner.tree.PlanOperator.Kind;
import dev.growler.planner.tree.TreeNode;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Proves that a query works row by row: that its rows are those that it gives for each split of some relations,
 * put together. Whatever is not known to be so is {@link IndivisibleQuery}.
 */
public final class RowwiseProof {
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

    private static final Set<JoinType> KEEPING_LEFT =
            Set.of(JoinType.INNER, JoinType.LEFT, JoinType.SEMI, JoinType.ANTI, JoinType.MARK, JoinType.SINGLE);
    private static final Set<JoinType> KEEPING_RIGHT =
            Set.of(JoinType.INNER, JoinType.RIGHT, JoinType.RIGHT_SEMI, JoinType.RIGHT_ANTI);

    private final Set<String> divided;
    private final boolean addressed;
    private final Map<Long, Rows> shared = new HashMap<>();
    private final Set<Long> outerRows = new HashSet<>();

    private RowwiseProof(Set<String> divided, boolean addressed) {
        this.divided = divided;
        this.addressed = addressed;
    }

    /**
     * Throws unless the plan works row by row over the relations with these markers.
     *
     * @param addressed whether the one divided relation is a statement's target, whose rows keep their addresses
     */
    public static void prove(QueryPlan plan, Set<String> divided, boolean addressed) {
        plan.root().walk().forEach(RowwiseProof::checkPortable);
        if (new RowwiseProof(divided, addressed).of(plan.root()) == Rows.FIXED) {
            throw new IndivisibleQuery("its rows do not come from those of one table");
        }
    }

    private static void checkPortable(TreeNode node) {
        // With one argument it takes today's date from the transaction.
        if (node instanceof BoundExpression call
                && (OF_CONNECTION.contains(call.function())
                        || (call.function().equals("age") && call.operands().size() == 1))) {
            throw new IndivisibleQuery("it calls " + call.function());
        } else if (node instanceof BoundType type && type.hasCollation()) {
            throw new IndivisibleQuery("it uses a collation");
        }
    }

    private Rows of(PlanOperator node) {
        PlanOperator input = node.input(0);
        Rows rows = switch (node.kind()) {
            case GET -> scan(node);
            case PROJECTION, FILTER, UNNEST, EXPRESSION_GET -> of(input);
            case DUMMY_SCAN, CHUNK_GET -> Rows.FIXED;
            case EMPTY_RESULT -> Rows.NONE;
            case COMPARISON_JOIN, ANY_JOIN, CROSS_PRODUCT -> join(node);
            case UNION -> node.isUnionAll() ? union(node) : distinct(union(node));
            case DISTINCT -> node.isDistinctOn() ? never("it has a DISTINCT ON") : distinct(of(input));
            case EXCEPT, INTERSECT -> fixed(node, "it compares whole sets of rows");
            case MATERIALIZED_CTE -> with(node);
            case CTE_REF -> shared.getOrDefault(node.cte(), Rows.FIXED);
            case AGGREGATE_AND_GROUP_BY -> aggregate(node);
            case ORDER_BY -> fixed(node, "it sorts rows");
            case LIMIT, TOP_N -> never("it has a LIMIT");
            case WINDOW -> never("it has a window function");
            case SAMPLE -> never("it takes a sample");
            case RECURSIVE_CTE -> never("it is recursive");
            default -> never("it has a step of the kind " + node.kindName());
        };
        if (rows == Rows.FIXED && node.calls(RANDOM)) {
            return never("every task would have to draw the same random values");
        }
        return rows;
    }

    private Rows scan(PlanOperator node) {
        Optional<String> marker = QueryPlan.markerOf(node);
        if (marker.isEmpty() && !PURE_TABLES.contains(node.function())) {
            return never("it reads " + node.function());
        }
        if (node.function().equals("seq_scan") && node.scansRowId()) {
            return never("it needs the rows' numbers");
        }
        if (!node.inputs().isEmpty()) {
            return of(node.input(0));
        }
        return marker.filter(divided::contains).isPresent() ? Rows.DIVIDED : Rows.FIXED;
    }

    private Rows join(PlanOperator node) {
        Rows left = of(node.input(0));
        Rows right = of(node.input(1));

        if (left != Rows.DIVIDED && right != Rows.DIVIDED) {
            return Rows.FIXED;
        } else if (left == right) {
            return never("it joins two large tables");
        }
        return (left == Rows.DIVIDED ? KEEPING_LEFT : KEEPING_RIGHT).contains(node.joinType())
                ? Rows.DIVIDED
                : never("a join needs to know which rows have no partner in all of the large table");
    }

    private Rows union(PlanOperator node) {
        Set<Rows> branches = EnumSet.noneOf(Rows.class);
        node.inputs().forEach(branch -> branches.add(of(branch)));
        branches.remove(Rows.NONE);
        return branches.size() > 1
                ? never("only some branches of a UNION read a table")
                : branches.stream().findFirst().orElse(Rows.NONE);
    }

    /** Rows with different addresses are distinct, and those with one address are in one task. */
    private Rows distinct(Rows input) {
        return input == Rows.DIVIDED && !addressed ? never("it removes duplicates") : input;
    }

    private Rows with(PlanOperator node) {
        long index = node.cte();
        shared.put(index, of(node.input(0)));
        if (node.definesOuterRows()) {
            outerRows.add(index);
        }
        return of(node.input(1));
    }

    private Rows aggregate(PlanOperator node) {
        PlanOperator input = node.input(0);
        if (node.expressions().isEmpty() && input.is(Kind.CTE_REF) && outerRows.contains(input.cte())) {
            // These are the values for which a subquery is asked, and its answer for one does not depend on the others.
            return Rows.FIXED;
        }
        List<String> functions =
                node.expressions().stream().map(BoundExpression::function).toList();
        // A scalar subquery takes its first row, and counts to see that there is no other.
        boolean isScalar = node.groups().isEmpty() && functions.equals(List.of("first", "count_star"));
        Rows rows = fixed(node, "it aggregates rows");
        return isScalar || STABLE_AGGREGATES.containsAll(functions)
                ? rows
                : never("an aggregate depends on the order of its rows");
    }

    private Rows fixed(PlanOperator node, String otherwise) {
        for (PlanOperator input : node.inputs()) {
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
