package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.parser.ast.DropTable;
import dev.growler.planner.context.PlanContext;
import dev.growler.planner.plan.Plan;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

/** DROP TABLE, which leaves the files unless it says PURGE. Without PURGE even a damaged table can be dropped. */
public final class DropTablePlanner {
    private DropTablePlanner() {}

    public static Plan plan(DropTable drop, PlanContext context) {
        Optional<TableIdentifier> table = context.scope().findTable(drop.name().parts());
        if (table.isPresent()) {
            return Plan.Edit.of(new CatalogEdit.DropTable(table.get(), drop.purge()));
        }
        if (drop.ifExists()) {
            return Plan.Edit.skipped("Table " + drop.name() + " does not exist");
        }
        throw context.scope().unknownTable(drop.name().parts()).at(drop.name().offset());
    }
}
