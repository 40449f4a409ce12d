package dev.growler.ingest.load;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.planner.change.ChangeTarget;
import dev.growler.planner.change.InsertPlanner;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/**
 * The writes of a load that need no key. Their rows are {@link CheckedRows}.
 *
 * @param stored the table's rows, under the columns that the load gives it; empty if it starts without any
 */
record LoadWrite(
        TableIdentifier table, WriteLayout layout, Optional<TableVersion> stored, int offset, LoadContext context) {
    Plan.Append append(Read rows) {
        return new Plan.Append(
                List.of(),
                table,
                layout,
                InsertPlanner.numbered(
                        rows.with(Sql.of(
                                "SELECT ? FROM (?)", Sql.list(WriteLayout.slots(layout.schema())), rows.query())),
                        layout.rules(),
                        stored,
                        offset,
                        context));
    }

    Plan.Write replace(Read rows) {
        return target().<Plan.Write>map(target -> new Plan.Overwrite(append(rows), target.clear()))
                .orElseGet(() -> append(rows));
    }

    Optional<ChangeTarget> target() {
        return stored.map(version -> new ChangeTarget(version, table.name(), layout, offset, context));
    }

    Sql slot(Types.NestedField column) {
        return WriteLayout.slots(layout.schema()).get(layout.schema().columns().indexOf(column));
    }
}
