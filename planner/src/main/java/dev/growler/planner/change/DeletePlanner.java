package dev.growler.planner.change;

import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Delete;
import dev.growler.parser.ast.Target;
import dev.growler.parser.ast.Truncate;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;

/** A DELETE removes each row that it finds. Without a condition, like TRUNCATE, it just drops the files. */
public final class DeletePlanner {
    private DeletePlanner() {}

    public static Plan plan(Delete delete, PlanContext context) {
        var target = new ChangeTarget(delete.target(), delete.returning().isPresent(), context);
        if (delete.where().isEmpty()
                && delete.using().isEmpty()
                && delete.returning().isEmpty()) {
            return target.clear();
        }
        Sql condition = delete.where().map(target::expression).orElse(Sql.TRUE);
        Optional<BatchEntries> batch = BatchEntries.of(context);
        if (batch.isPresent()) {
            return batch.get().keyed("delete", target, target.removal(), condition, List.of());
        }
        Plan.Change plan = delete.using()
                .map(using -> target.deleteFound(context.with(
                        delete.with(),
                        Sql.of(
                                "SELECT DISTINCT ON (?) ? FROM ?, ? WHERE ?",
                                target.address(),
                                target.removal(),
                                target.source(),
                                context.sql(using),
                                condition))))
                .orElseGet(() -> target.delete(delete.with(), condition));
        return new ReturnedRows(delete.with(), ReturnedRows.ChangedTable.of(target), context)
                .after(plan, delete.returning());
    }

    public static Plan plan(Truncate truncate, PlanContext context) {
        TableVersion table = WrittenTable.of(truncate.table(), context);
        Plan.Clear rows = new ChangeTarget(new Target(truncate.table(), Optional.empty()), context).clear();
        return LoadRecords.exists(table.metadata(), table.snapshot()) ? new Plan.Truncate(rows) : rows;
    }
}
