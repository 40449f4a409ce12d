package dev.growler.planner.define;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.Assignment;
import dev.growler.parser.ast.Generation;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TableConstraint;
import dev.growler.parser.ast.Target;
import dev.growler.parser.ast.Update;
import dev.growler.parser.ast.Value;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.change.UpdatePlanner;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** ADD COLUMN. Where Iceberg cannot give the stored rows a new column's values, an UPDATE in the same commit does. */
final class ColumnAddition {
    private final Name table;
    private final PlanContext context;
    private final List<AlterTable.NewColumn> unfilled = new ArrayList<>();
    private final List<TableConstraint> constraints = new ArrayList<>();

    ColumnAddition(Name table, PlanContext context) {
        this.table = table;
        this.context = context;
    }

    Plan plan(AlterTable.AddColumns add) {
        Plan added = edit(editor -> {
            var columns = new ColumnEdits(editor, context);
            for (AlterTable.NewColumn column : add.columns()) {
                if (columns.add(column, add.ifNotExists())) {
                    constraints.addAll(column.constraints());
                    if (columns.needsFilling(column.definition(), columns.field(column.path()))) {
                        checkCanFill(editor.base(), column.path());
                        unfilled.add(column);
                    }
                }
                if (column.path().parts().size() > 1 && !column.constraints().isEmpty()) {
                    throw new GrowlerException(
                                    SqlState.NOT_SUPPORTED, "Add a nested field first, and then its constraint")
                            .at(column.path().offset());
                }
            }
        });
        Supplier<Plan> constrain = () -> edit(this::constrain);
        if (unfilled.isEmpty()) {
            return constraints.isEmpty() ? added : new Plan.Steps(added, constrain);
        }
        return new Plan.Steps(added, () -> new Plan.Steps(fill(), constrain));
    }

    private void checkCanFill(TableVersion stored, Name column) {
        if (context.settings().branch().isPresent()
                || stored.branches().size() > 1
                || stored.metadata().currentSnapshot() == null) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot add column %s with its values while the table has branches, as only the rows of main would get them. Publish or drop those first"
                                    .formatted(column))
                    .at(column.offset());
        }
    }

    private Plan fill() {
        List<Assignment> assignments = unfilled.stream()
                .map(column -> new Assignment(
                        column.path(),
                        new Value(new Span("DEFAULT", column.path().offset()))))
                .toList();
        return UpdatePlanner.plan(
                new Update(
                        Optional.empty(),
                        new Target(table, Optional.empty()),
                        assignments,
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty()),
                context);
    }

    private void constrain(TableEditor editor) {
        unfilled.stream()
                .filter(column -> column.definition().required()
                        || column.definition().generation().orElse(null) instanceof Generation.Identity)
                .forEach(column -> new ColumnEdits(editor, context).require(column.path()));
        constraints.forEach(new ConstraintEdits(editor, context)::add);
    }

    private Plan edit(Consumer<TableEditor> change) {
        return AlterTablePlanner.edit(context.scope().table(table), table.offset(), change);
    }
}
