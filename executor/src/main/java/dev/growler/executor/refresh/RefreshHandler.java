package dev.growler.executor.refresh;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.parser.ast.Refresh;
import dev.growler.planner.define.MaterializedViewPlanner;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.refresh.RefreshPlanner;
import dev.growler.planner.statement.Lineage;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** The handler of REFRESH MATERIALIZED VIEW, and of REFRESH ALL. */
public record RefreshHandler(Refresh statement) implements Handler {
    @Override
    public String tag() {
        return "REFRESH MATERIALIZED VIEW";
    }

    @Override
    public Result execute(StatementContext context) {
        return Result.DONE.with(
                Refreshes.run(context, attempts -> attempts.next(attempt -> wanted(attempt.context()))));
    }

    @Override
    public Operation plan(Attempt attempt) {
        if (!attempt.context().reads().isPlanOnly()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "EXPLAIN ANALYZE of a refresh is not supported. The refresh itself tells what it did");
        }
        List<String> lines = explain(wanted(attempt.context()), attempt);
        return Operation.described(() -> Result.DONE, List.of(), () -> lines);
    }

    private Refreshes.Wanted wanted(PlanContext context) {
        if (statement.view().isPresent()) {
            MaterializedView view =
                    MaterializedViewPlanner.named(statement.view().get(), context);
            MaterializedViewPlanner.checkInFirstCatalog(view.id().namespace(), context);
            return new Refreshes.Wanted(List.of(view), statement.way());
        }
        Namespace schema = statement.schema().map(context.scope()::schema).orElse(Namespace.empty());
        MaterializedViewPlanner.checkInFirstCatalog(schema, context);
        return new Refreshes.Wanted(MaterializedView.allBelow(schema, context.catalog()), statement.way());
    }

    private static List<String> explain(Refreshes.Wanted wanted, Attempt attempt) {
        var lineage = new Lineage(attempt.context());
        var due = new HashSet<TableIdentifier>();
        var lines = new ArrayList<String>();
        for (MaterializedView view : lineage.upTo(wanted.views())) {
            List<String> awaited = lineage.sourcesOf(view).stream()
                    .filter(due::contains)
                    .map(TableIdentifier::toString)
                    .toList();
            Optional<RefreshPlanner> planner = RefreshPlanner.ifDue(
                    view,
                    wanted.wayOf(view.id()),
                    !awaited.isEmpty(),
                    attempt.context().afresh());
            planner.ifPresent(any -> due.add(view.id()));
            lines.add(planner.map(chosen -> "Refresh %s %s"
                            .formatted(
                                    view.id(),
                                    chosen.whyFull()
                                            .map(Refreshes::inFull)
                                            .orElse("incrementally"
                                                    + (awaited.isEmpty()
                                                            ? ""
                                                            : ", unless too many rows of %s change"
                                                                    .formatted(String.join(" and ", awaited))))))
                    .orElse("Materialized view %s is up to date".formatted(view.id())));
        }
        return lines.isEmpty() ? List.of("There is no materialized view") : lines;
    }
}
