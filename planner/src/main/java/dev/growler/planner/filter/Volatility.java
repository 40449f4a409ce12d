package dev.growler.planner.filter;

import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import dev.growler.planner.tree.TreeNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Whether a query gives the same rows each time that a statement runs it. The words are PostgreSQL's. */
public enum Volatility {
    /** It computes values from its own constants alone. */
    IMMUTABLE,
    /** It has no effects, but reads tables or combines rows, so an unspecified order may decide what it gives. */
    STABLE,
    /** It may have effects or draw random values. So may any query whose plan DuckDB cannot tell. */
    VOLATILE;

    /** The functions that DuckDB lists as volatile. Asking it would add to every start. */
    public static final Set<String> FUNCTIONS = Set.of(
            "current_connection_id",
            "current_query",
            "current_query_id",
            "current_transaction_id",
            "currval",
            "error",
            "gen_random_uuid",
            "nextval",
            "random",
            "setseed",
            "setval",
            "sleep_ms",
            "stats",
            "uuid",
            "uuidv4",
            "uuidv7",
            "vector_type",
            "write_log");

    /** The volatile functions that give a new value at each call. */
    public static final Set<String> GENERATORS =
            Set.of("gen_random_uuid", "nextval", "random", "uuid", "uuidv4", "uuidv7");

    /** The functions and macros that give one value throughout a statement, but maybe another in the next. DuckDB lists only some as such. */
    public static final Set<String> STABLE_FUNCTIONS = Set.of("""
        age ago current_database current_date current_localtime current_localtimestamp current_schema current_schemas \
        current_setting get_current_time get_current_timestamp getenv getvariable in_search_path now pg_conf_load_time \
        pg_postmaster_start_time today transaction_timestamp txid_current\
        """.split(" ", -1));

    /** The names that DuckDB takes for a call even without brackets. */
    public static final Set<String> CLOCK_WORDS =
            Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

    /** The functions whose results do not depend on the time zone, though they take or give an instant. */
    private static final Set<String> ZONELESS = Set.of(
            "epoch",
            "epoch_ms",
            "epoch_us",
            "epoch_ns",
            "to_timestamp",
            "least",
            "greatest",
            "isfinite",
            "isinf",
            "struct_extract",
            "struct_pack",
            "list_value",
            "len",
            "length",
            "array_length",
            "cardinality",
            "hash");

    private static final Set<Kind> PURE_OPERATORS = Set.of(Kind.PROJECTION, Kind.FILTER, Kind.DUMMY_SCAN);

    /** Takes DuckDB's logical plan, or a part of it. */
    public static Volatility of(TreeNode tree) {
        return tree.walk().map(Volatility::ofItself).reduce(IMMUTABLE, Volatility::or);
    }

    /** Of one column of a plan. Where operators below the select list compute a part of it, they all count. */
    public static Volatility ofColumn(PlanOperator plan, int column) {
        return plan.is(Kind.PROJECTION) && of(plan.input(0)) == IMMUTABLE
                ? of(plan.expressions().get(column))
                : of(plan);
    }

    private static Volatility ofItself(TreeNode node) {
        if (node instanceof PlanOperator operator) {
            return operator.is(Kind.SAMPLE) ? VOLATILE : PURE_OPERATORS.contains(operator.kind()) ? IMMUTABLE : STABLE;
        }
        return FUNCTIONS.contains(node.function()) ? VOLATILE : IMMUTABLE;
    }

    private Volatility or(Volatility other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Whether a bound plan may give other rows in another time zone. */
    public static boolean dependsOnZone(PlanOperator plan) {
        return plan.has(BoundExpression.class, Volatility::usesZone);
    }

    private static boolean usesZone(BoundExpression call) {
        List<BoundType> types = Stream.concat(Stream.of(call), call.operands().stream())
                .map(BoundExpression::type)
                .toList();
        return call.isScalarCall()
                && !isZoneless(call)
                && types.stream()
                        .anyMatch(type ->
                                type.has(BoundType.class, part -> isInstant(part) || part.is("TIME WITH TIME ZONE")))
                && !types.stream().allMatch(Volatility::isInstant);
    }

    /** A test compares what it is given, as any cast is a call of its own. Two functions have forms that name no zone. */
    private static boolean isZoneless(BoundExpression call) {
        int operands = call.operands().size();
        return switch (call.function()) {
            case "timezone" -> operands == 2;
            case "make_timestamptz" -> operands != 6;
            default -> ZONELESS.contains(call.function()) || call.type().is("BOOLEAN");
        };
    }

    private static boolean isInstant(BoundType type) {
        return type.id().startsWith(BoundType.INSTANT);
    }
}
