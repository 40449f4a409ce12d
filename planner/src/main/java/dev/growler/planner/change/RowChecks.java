package dev.growler.planner.change;

import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.rules.RowRules;
import dev.growler.planner.rules.TableRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types;

/** Makes a query fail on the first row that the table does not admit. */
final class RowChecks {
    private RowChecks() {}

    /**
     * A select list over the {@link WriteLayout#slots}.
     *
     * @param given where the user gave each value; an error about any other points at the fallback
     */
    static Sql selectList(TableRules table, Collection<NewRow.Given> given, int fallback) {
        Map<Integer, List<Integer>> offsets = given.stream()
                .collect(Collectors.groupingBy(
                        value -> value.path().get(0).fieldId(),
                        Collectors.mapping(NewRow.Given::offset, Collectors.toList())));
        Function<Types.NestedField, Sql> slots = WriteLayout.slotOf(table.schema());
        var checked = new ArrayList<Sql>();
        for (Types.NestedField column : table.schema().columns()) {
            List<Integer> places = offsets.getOrDefault(column.fieldId(), List.of());
            checked.add(checked(column, table, slots.apply(column), places.size() == 1 ? places.get(0) : fallback));
        }
        List<Sql> checks = table.enforcedChecks().stream()
                .map(check -> RowRules.ofCheck(check, table, slots))
                .map(failure -> arm(
                        failure.test(),
                        failure.state(),
                        fallback,
                        Sql.of("'Cannot store the rows: ' || ?", failure.message())))
                .toList();
        checked.set(0, unless(checks, checked.get(0)));
        return Sql.list(checked);
    }

    static Sql checked(Types.NestedField column, TableRules table, Sql value, int offset) {
        return unless(
                RowRules.violations(column, value, table::declaredType).stream()
                        .map(violation -> arm(violation.test(), violation.state(), offset, message(violation, value)))
                        .toList(),
                value);
    }

    private static Sql message(RowRules.Violation violation, Sql value) {
        String rest = " in column %s: %s".formatted(violation.field(), violation.reason());
        return violation.state() == SqlState.INVALID_CAST
                ? Sql.of("concat('Cannot store ', ?, ?)", RowRules.shown(value), Sql.string(rest))
                : Sql.string("Cannot store " + violation.value() + rest);
    }

    private static Sql arm(Sql test, SqlState state, int offset, Sql message) {
        return Sql.of("WHEN ? THEN ?", test, RaisedError.raise(state, offset, message));
    }

    private static Sql unless(List<Sql> arms, Sql value) {
        return arms.isEmpty() ? value : Sql.of("CASE ? ELSE ? END", Sql.join(" ", arms), value);
    }
}
