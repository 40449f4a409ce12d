package dev.growler.planner.change;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.rules.RepeatedKeys;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;

/**
 * The entries of a batch, staged as a table, for a change that takes them all at once. That gives what they would one after another,
 * as long as no two of them have the same key. So a plan takes only the entries before the first repeat, and gives a count for each.
 */
record BatchEntries(String table, PlanContext context) {
    static Optional<BatchEntries> of(PlanContext context) {
        return context.batchTable().map(table -> new BatchEntries(table, context));
    }

    /** A refusal to take the entries together, after which they run one by one. */
    static GrowlerException dependent() {
        return new GrowlerException(SqlState.NOT_SUPPORTED, "Each entry of the batch has to see those before it");
    }

    /**
     * Plans an UPDATE or a DELETE whose condition compares a column that stays as it is with a parameter.
     *
     * @param change the select list of its {@link Changes}
     */
    Plan keyed(String command, ChangeTarget target, Sql change, Sql condition, List<NewRow> rows) {
        Sql joined = Sql.of("? JOIN ? ON ?", target.source(), Sql.name(table), condition);
        Sql join = Sql.of("SELECT 1 FROM ?", joined);
        List<Sql> key = context.reads().joinKeys(join, target.relation(), table).stream()
                .filter(part -> rows.stream().noneMatch(row -> row.mayChange(List.of(part.fieldId()))))
                .map(Pairing.Key::staged)
                .toList();
        if (key.isEmpty()) {
            throw dependent();
        }
        rows.forEach(row -> StructFields.check(row.given(), list -> Sql.of("SELECT ? FROM ?", list, joined), context));
        long end = independent(Sql.name(table), List.of(key));
        Sql changes = Sql.of("SELECT ?, ? FROM ? WHERE ?", change, Binding.ENTRY, joined, isBefore(end));
        ScanFilters scanFilters = context.reads()
                .scanFilters(changes)
                .narrow(target.relation(), context.reads().joinFilter(join, target.relation(), table));
        return counted(target.plan(command, changes, scanFilters, rows, "Cannot change a row twice"), end);
    }

    /** How many of the first entries share no key. The rows have their entries' numbers. */
    long independent(Sql rows, List<List<Sql>> keys) {
        Sql repeats = Sql.of(
                "SELECT ? FROM ? QUALIFY ?",
                Binding.ENTRY,
                rows,
                Sql.join(
                        " OR ",
                        keys.stream()
                                .map(key -> RepeatedKeys.follows(key, Binding.ENTRY))
                                .toList()));
        return Long.parseLong(requireNonNull(context.lookup()
                .rows(Sql.of(
                        "SELECT coalesce(min(?), (SELECT count(*) FROM ?)) FROM (?)",
                        Binding.ENTRY,
                        Sql.name(table),
                        repeats))
                .get(0)
                .get(0)));
    }

    Sql isBefore(long end) {
        return Sql.of("? < ?", Binding.ENTRY, Sql.number(end));
    }

    /** The plan of changes that end with their entries' numbers. Its rows are the counts of the entries before the end. */
    Plan counted(Plan.Change change, long end) {
        if (context.reads().planned().stream()
                .filter(scan -> scan.table().id().equals(change.table()))
                .anyMatch(scan -> !scan.scan().addressed())) {
            throw dependent();
        }
        return ReturnedRows.staged(
                change,
                changes -> Sql.of(
                        "SELECT count(?) FROM range(?) LEFT JOIN ? ON ? = range GROUP BY range ORDER BY range ASC",
                        Binding.ENTRY,
                        Sql.number(end),
                        changes,
                        Binding.ENTRY),
                context);
    }
}
