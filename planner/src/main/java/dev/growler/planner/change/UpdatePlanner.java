package dev.growler.planner.change;

import dev.growler.common.Sql;
import dev.growler.parser.ast.Update;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.function.UnaryOperator;

/** An UPDATE removes each row that it finds, and adds its new version. */
public final class UpdatePlanner {
    private UpdatePlanner() {}

    public static Plan plan(Update update, PlanContext context) {
        var target = new ChangeTarget(update.target(), context);
        NewRow row = target.updated(update.assignments());
        Sql others = update.from().map(from -> Sql.of(", ?", context.sql(from))).orElse(Sql.EMPTY);
        Sql condition = update.where().map(target::expression).orElse(Sql.TRUE);
        UnaryOperator<Sql> select = list -> context.with(
                update.with(), Sql.of("SELECT ? FROM ?? WHERE ?", list, target.source(), others, condition));

        Sql changes = select.apply(Sql.of("?, true, ?", target.address(), Sql.list(row.values())));
        ScanFilters scanFilters = context.reads().scanFilters(changes);
        StructFields.check(row.given(), select, context);
        return target.plan(
                "update",
                changes,
                scanFilters,
                List.of(row),
                "Cannot update a row twice: more than one row of the FROM clause matches it. Make those rows unique first");
    }
}
