package dev.growler.planner.change;

import dev.growler.common.Sql;
import dev.growler.parser.ast.Update;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** An UPDATE removes each row that it finds, and adds its new version. */
public final class UpdatePlanner {
    private UpdatePlanner() {}

    public static Plan plan(Update update, PlanContext context) {
        var target = new ChangeTarget(update.target(), context);
        NewRow row = target.updated(update.assignments());
        Sql others = update.from().map(from -> Sql.of(", ?", context.sql(from))).orElse(Sql.EMPTY);
        Sql condition = update.where().map(target::expression).orElse(Sql.TRUE);
        Sql change = Sql.of("?, true, ?", target.address(), Sql.list(row.values()));
        Optional<BatchEntries> batch = BatchEntries.of(context);
        if (batch.isPresent()) {
            return batch.get().keyed("update", target, change, condition, List.of(row));
        }
        UnaryOperator<Sql> select = list -> context.with(
                update.with(), Sql.of("SELECT ? FROM ?? WHERE ?", list, target.source(), others, condition));

        Sql changes = select.apply(change);
        ScanFilters scanFilters = context.reads().scanFilters(changes);
        StructFields.check(row.given(), select, context);
        Plan.Change plan = target.plan(
                "update",
                changes,
                scanFilters,
                List.of(row),
                "Cannot update a row twice: more than one row of the FROM clause matches it. Make those rows unique first");
        return new ReturnedRows(update.with(), ReturnedRows.ChangedTable.of(target), context)
                .after(plan, update.returning());
    }
}
