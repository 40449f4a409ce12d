package dev.growler.planner.split;

import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** DuckDB's logical plan of a query over stand-ins. */
public record QueryPlan(PlanOperator root) {
    /** The operators that may go by the positions of rows. A positional join is among the others. */
    private static final Set<Kind> BY_POSITION = Set.of(Kind.LIMIT, Kind.WINDOW, Kind.SAMPLE, Kind.OTHER);

    /** The markers of the stand-ins and the names of the temporary tables that it reads, in order. */
    public List<String> markers() {
        return operators(Kind.GET)
                .flatMap(scan -> markerOf(scan).stream())
                .distinct()
                .toList();
    }

    public boolean aggregates() {
        return operators(Kind.AGGREGATE_AND_GROUP_BY).findAny().isPresent();
    }

    /** Whether it does more than compute columns of every row. */
    public boolean mayDropRows() {
        return !root.all(PlanOperator.class)
                .allMatch(operator -> operator.is(Kind.GET) || operator.is(Kind.PROJECTION));
    }

    /** Whether it lists tables or the like, and so would see those that we make for it. */
    public boolean inspectsCatalog() {
        return operators(Kind.GET).anyMatch(scan -> scan.function().matches("(duckdb|pragma)_.*"));
    }

    /** Whether a task that runs it again may give other rows. */
    public boolean drawsRandomValues() {
        return root.calls(RowwiseProof.RANDOM);
    }

    /** Whether it draws random values once, in a WITH, for all that read that. */
    public boolean sharesRandomValues() {
        return operators(Kind.MATERIALIZED_CTE).anyMatch(with -> with.input(0).calls(RowwiseProof.RANDOM));
    }

    /** Whether it gives, pages, numbers or samples rows in the order in which they are scanned. */
    public boolean showsScanOrder() {
        return keepsScanOrder(root)
                || root.all(PlanOperator.class)
                        .filter(operator -> BY_POSITION.contains(operator.kind()))
                        .anyMatch(QueryPlan::keepsScanOrder);
    }

    private static boolean keepsScanOrder(PlanOperator operator) {
        return switch (operator.kind()) {
            case GET, CTE_REF -> operator.inputs().stream().allMatch(QueryPlan::keepsScanOrder);
            case AGGREGATE_AND_GROUP_BY, DISTINCT, ORDER_BY, TOP_N -> false;
            case MATERIALIZED_CTE -> keepsScanOrder(operator.input(1));
            default -> operator.inputs().stream().anyMatch(QueryPlan::keepsScanOrder);
        };
    }

    public boolean isSameAs(QueryPlan other) {
        return root.isSameAs(other.root);
    }

    static Optional<String> markerOf(PlanOperator scan) {
        return switch (scan.function()) {
            case "seq_scan" -> scan.table().filter(name -> scan.scansTemporaryTable());
            case "repeat_row" -> Optional.of(scan.marker()).filter(name -> name.startsWith(RowAddress.HIDDEN));
            default -> Optional.empty();
        };
    }

    private Stream<PlanOperator> operators(Kind kind) {
        return root.all(PlanOperator.class).filter(operator -> operator.is(kind));
    }
}
