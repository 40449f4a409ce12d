package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Erase;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.Contents;
import dev.growler.planner.statement.PlanContext;
import java.util.Optional;
import org.apache.iceberg.RowLevelOperationMode;

/** The rows that an ERASE removes from one snapshot of its table. */
public final class ErasedRows {
    private final PlanContext context;
    private final ChangeTarget target;
    private final Sql condition;
    private final TableVersion head;
    private final String alias;

    public ErasedRows(Erase erase, TableVersion head, PlanContext context) {
        Name table = erase.target().table();
        this.context = context;
        this.head = head;
        this.alias = erase.target().alias().map(Identifier::text).orElse(table.last());
        this.target = new ChangeTarget(head, alias, WriteLayout.of(head.metadata()), table.offset(), context);
        this.condition = target.expression(erase.condition());
    }

    public boolean exist() {
        return existIn(target.source());
    }

    /** False only if it is certain that no snapshot of the table holds a matching row, or a trace of one. */
    public boolean mayBeStored() {
        return StoredRows.of(head)
                .map(rows -> context.reads().hidden(new Contents.Computed(rows)))
                .map(rows -> existIn(Sql.of("? AS ?", rows.name(), Sql.name(alias))))
                .orElse(true);
    }

    private boolean existIn(Sql source) {
        return "true".equals(context.evaluate(Sql.of("EXISTS (FROM ? WHERE ?)", source, condition)));
    }

    /** Writes the rows' files anew, whatever the table's mode. */
    public Plan.Change removal() {
        Plan.Change plan = target.delete(Optional.empty(), condition);
        ChangeTask task = plan.task();
        return new Plan.Change(
                plan.table(),
                plan.basis(),
                plan.changes(),
                new ChangeTask(
                        task.layout(),
                        task.target(),
                        RowLevelOperationMode.COPY_ON_WRITE,
                        task.newRows(),
                        task.repeated()));
    }
}
