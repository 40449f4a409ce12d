package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Erase;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.statement.PlanContext;
import java.util.Optional;
import org.apache.iceberg.RowLevelOperationMode;

/** The rows that an ERASE removes from one snapshot of its table. */
public final class ErasedRows {
    private final PlanContext context;
    private final ChangeTarget target;
    private final Sql condition;

    public ErasedRows(Erase erase, TableVersion head, PlanContext context) {
        Name table = erase.target().table();
        this.context = context;
        this.target = new ChangeTarget(
                head,
                erase.target().alias().map(Identifier::text).orElse(table.last()),
                WriteLayout.of(head.metadata()),
                table.offset(),
                context);
        this.condition = target.expression(erase.condition());
    }

    public boolean exist() {
        return "true".equals(context.evaluate(Sql.of("EXISTS (FROM ? WHERE ?)", target.source(), condition)));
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
