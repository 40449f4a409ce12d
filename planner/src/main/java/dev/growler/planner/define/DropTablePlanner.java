package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.parser.ast.DropTable;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;

/** DROP TABLE, which leaves the files unless it says PURGE. Without PURGE even a damaged table can be dropped. */
public final class DropTablePlanner {
    private DropTablePlanner() {}

    public static Plan plan(DropTable drop, PlanContext context) {
        if (drop.ifExists() && context.scope().find(drop.name().parts()).isEmpty()) {
            return Plan.Edit.skipped("Table " + drop.name() + " does not exist");
        }
        return Plan.Edit.of(new CatalogEdit.DropTable(context.scope().tableName(drop.name()), drop.purge()));
    }
}
