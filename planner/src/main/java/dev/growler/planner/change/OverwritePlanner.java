package dev.growler.planner.change;

import dev.growler.common.Sql;
import dev.growler.parser.ast.Insert;
import dev.growler.planner.layout.PartitioningProperty;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;

/** Plans which rows an INSERT OVERWRITE or a REPLACE WHERE takes out, beside those that it adds. */
final class OverwritePlanner {
    private OverwritePlanner() {}

    static Plan.Removal plan(Insert insert, List<FixedValue> partition, PlanContext context) {
        var target = new ChangeTarget(insert.target(), context);
        if (insert.mode() instanceof Insert.ReplaceWhere replace) {
            return target.delete(insert.with(), target.expression(replace.condition()));
        }
        if (context.settings().dynamicOverwrite()) {
            PartitioningProperty.checkOverwrite(target.table(), context);
        }
        long fields = target.spec().fields().stream()
                .filter(field -> !field.transform().isVoid())
                .count();
        if (context.settings().dynamicOverwrite() && partition.size() < fields) {
            return target.writtenPartitions();
        }
        return partition.isEmpty()
                ? target.clear()
                : target.delete(
                        Optional.empty(),
                        Sql.join(
                                " AND ",
                                partition.stream().map(FixedValue::matches).toList()));
    }
}
