package dev.growler.executor.refresh;

import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.store.Atomicity;
import dev.growler.common.GrowlerException;
import dev.growler.common.Words;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.StatementContext;
import dev.growler.parser.ast.Refresh;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.incremental.NotIncremental;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.refresh.RefreshPlanner;
import dev.growler.planner.statement.Lineage;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings some materialized views up to date, with those that they read. They commit together if the catalog can do that. */
public final class Refreshes {
    private static final Logger LOG = LoggerFactory.getLogger(Refreshes.class);

    /** The way holds for these views, and the others take the cheapest. */
    public record Wanted(List<MaterializedView> views, Refresh.Way way) {
        private static final Wanted NONE = new Wanted(List.of(), Refresh.Way.CHEAPEST);

        /** The views that depend on some tables. */
        public static Wanted downFrom(Collection<TableIdentifier> tables, StatementContext.Attempts attempts) {
            return tables.isEmpty()
                    ? NONE
                    : new Wanted(
                            attempts.next(attempt -> new Lineage(attempt.aside().context()).downFrom(tables)),
                            Refresh.Way.CHEAPEST);
        }

        Refresh.Way wayOf(TableIdentifier view) {
            return views.stream().anyMatch(named -> named.id().equals(view)) ? way : Refresh.Way.CHEAPEST;
        }
    }

    /** What a transaction has done, and the views that it has left to their own. */
    private record Progress(List<String> notices, List<TableIdentifier> left, Wanted wanted) {}

    /** An incremental refresh has failed before it wrote anything. */
    private static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Abandoned(String reason, Throwable cause) {
            super(reason, cause);
        }
    }

    private Refreshes() {}

    /**
     * Gives a notice for each view.
     *
     * @param first does whatever is to be committed along with the views, and says which they are
     */
    public static List<String> run(StatementContext context, Function<StatementContext.Attempts, Wanted> first) {
        Progress progress = context.transact(attempts -> {
            Wanted wanted = first.apply(attempts);
            if (wanted.views().isEmpty()) {
                return new Progress(List.of(), List.of(), wanted);
            }
            List<TableIdentifier> order =
                    attempts.next(attempt -> order(wanted, attempt.aside().context()));
            boolean isApart = context.transactions().commitsEachStatement()
                    && attempts.<Atomicity>next(attempt ->
                                    attempt.edits().atomicity(order.get(0).namespace()))
                            == Atomicity.ONE_TABLE;
            return isApart
                    ? new Progress(List.of(), order, wanted)
                    : new Progress(
                            order.stream()
                                    .map(view -> refresh(view, wanted.wayOf(view), attempts))
                                    .toList(),
                            List.of(),
                            wanted);
        });
        var notices = new ArrayList<>(progress.notices());
        progress.left()
                .forEach(view -> notices.add(context.transact(
                        attempts -> refresh(view, progress.wanted().wayOf(view), attempts))));
        return notices;
    }

    /** It also fixes the one state of the sources from which all the views are computed. */
    static List<TableIdentifier> order(Wanted wanted, PlanContext context) {
        var lineage = new Lineage(context);
        List<MaterializedView> views = lineage.upTo(wanted.views());
        Set<TableIdentifier> tables = views.stream()
                .flatMap(view -> Stream.concat(Stream.of(view.id()), lineage.sourcesOf(view).stream()))
                .collect(Collectors.toSet());
        tables.forEach(context.catalog()::load);
        context.catalog().checkOneMoment(tables);
        return views.stream().map(MaterializedView::id).toList();
    }

    static String inFull(String reason) {
        return "in full, because " + reason;
    }

    private static String refresh(TableIdentifier view, Refresh.Way way, StatementContext.Attempts attempts) {
        try {
            return attempts.next(attempt -> refresh(view, way, Optional.empty(), attempt.aside()));
        } catch (Abandoned e) {
            LOG.info("Refreshing {} in full, as its incremental refresh failed", view, e.getCause());
            return attempts.next(attempt -> refresh(view, way, Optional.ofNullable(e.getMessage()), attempt.aside()));
        }
    }

    private static String refresh(TableIdentifier id, Refresh.Way way, Optional<String> failure, Attempt attempt) {
        var view = new MaterializedView(attempt.context().scope().load(id));
        RefreshPlanner planner =
                RefreshPlanner.ifDue(view, way, false, attempt.context()).orElse(null);
        if (planner == null) {
            return "Materialized view %s is up to date".formatted(id);
        }
        attempt.edits().prepare(id);
        failure.ifPresent(planner::checkMayBeFull);
        Optional<String> reason = failure.or(planner::whyFull);
        RowCounts rows;
        try {
            rows = attempt.writes().refresh(reason.map(planner::full).orElseGet(() -> incremental(planner)));
        } catch (GrowlerException e) {
            throw RefreshPlanner.failure(view, e, "");
        }
        return "%s %s %s: %s inserted and %d deleted"
                .formatted(
                        attempt.session().settings().dryRun() ? "Would refresh" : "Refreshed",
                        id,
                        reason.map(Refreshes::inFull).orElse("incrementally"),
                        Words.count(rows.inserted(), "row"),
                        rows.deleted());
    }

    /** A part of the query may fail on a row that the whole would have left out. */
    private static Plan.Refresh incremental(RefreshPlanner planner) {
        try {
            return planner.incremental();
        } catch (NotIncremental e) {
            throw new Abandoned(String.valueOf(e.getMessage()), e);
        } catch (GrowlerException e) {
            throw Attempt.isFinal(e)
                    ? e
                    : new Abandoned(
                            "working out its changes failed (%s)"
                                    .formatted(String.valueOf(e.getMessage())
                                            .lines()
                                            .findFirst()
                                            .orElse("")),
                            e);
        }
    }
}
