package dev.growler.planner.change;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Target;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types;

/** Plans which rows an INSERT OVERWRITE or a REPLACE WHERE takes out, beside those that it adds. */
final class OverwritePlanner {
    private OverwritePlanner() {}

    static Plan.Removal plan(Insert insert, PlanContext context) {
        var target = new ChangeTarget(new Target(insert.table(), Optional.empty()), context);
        if (insert.mode() instanceof Insert.ReplaceWhere replace) {
            return target.delete(insert.with(), target.expression(replace.condition()));
        }
        List<Insert.PartitionValue> partition = ((Insert.Overwrite) insert.mode()).partition();
        var conditions = new ArrayList<Sql>();
        for (Insert.PartitionValue value : partition) {
            List<Types.NestedField> path = Columns.path(target.schema(), value.column());
            Types.NestedField column = path.get(0);
            if (path.size() > 1 || !target.spec().identitySourceIds().contains(column.fieldId())) {
                throw new GrowlerException(
                                SqlState.INVALID_STATEMENT,
                                "The table is not partitioned by the column %s itself. Use REPLACE WHERE"
                                        .formatted(value.column()))
                        .at(value.column().offset());
            }
            value.value()
                    .ifPresent(text -> conditions.add(Sql.of(
                            "? IS NOT DISTINCT FROM ?",
                            Sql.name(column.name()),
                            DuckTypes.cast(Sql.of("(?)", context.sql(text)), column.type()))));
        }
        long fields = target.spec().fields().stream()
                .filter(field -> !field.transform().isVoid())
                .count();
        if (context.settings().dynamicOverwrite() && conditions.size() < fields) {
            return target.writtenPartitions();
        }
        return conditions.isEmpty() ? target.clear() : target.delete(insert.with(), Sql.join(" AND ", conditions));
    }
}
