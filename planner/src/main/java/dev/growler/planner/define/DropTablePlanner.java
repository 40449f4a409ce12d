package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.parser.ast.DropTable;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.retention.Purge;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

/** DROP TABLE, which leaves the files unless it says PURGE. Without PURGE even a damaged table can be dropped. */
public final class DropTablePlanner {
    private DropTablePlanner() {}

    public static Plan plan(DropTable drop, PlanContext context) {
        if (drop.ifExists() && context.scope().find(drop.name().parts()).isEmpty()) {
            return Plan.Edit.skipped("Table " + drop.name() + " does not exist");
        }
        if (drop.purge() && context.scope().find(drop.name().parts()).isEmpty()) {
            Optional<DroppedTable> earlier = DroppedTables.find(drop.name(), context.scope());
            if (earlier.isPresent()) {
                return DroppedTables.purge(earlier.get(), context.catalog());
            }
        }
        TableIdentifier table = context.scope().tableName(drop.name());
        if (context.catalog().isNotedAsMaterialized(table)) {
            MaterializedViewPlanner.checkIsTable(context.catalog().load(table));
        }
        return drop(table, drop, context);
    }

    static Plan drop(TableIdentifier table, DropTable drop, PlanContext context) {
        var edits = new ArrayList<>(
                DependentViews.drops(table, drop.dependents(), drop.name().offset(), context));
        if (drop.purge() && !context.catalog().purgesItself(table)) {
            edits.addAll(Purge.edits(context.catalog().load(table), context.catalog()));
        }
        edits.add(new CatalogEdit.DropTable(table, drop.purge()));
        return new Plan.Edit(edits, List.of());
    }
}
