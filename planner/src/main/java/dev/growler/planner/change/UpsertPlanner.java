package dev.growler.planner.change;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.OnConflict;
import dev.growler.planner.context.Columns;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.RepeatedKeys;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.text.NameText;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** Plans INSERT … ON CONFLICT. The proposed rows are staged, and joined to the stored rows that may have their keys. */
final class UpsertPlanner {
    private static final String PROPOSED = RowAddress.HIDDEN + "_proposed";
    private static final Sql NEW = Sql.name(RowAddress.HIDDEN + "_new");
    private static final Sql NUMBER = Sql.name(RowAddress.HIDDEN + "_number");

    private final Insert insert;
    private final OnConflict conflict;
    private final InsertedRows proposed;
    private final ChangeTarget target;
    private final TableRules rules;
    private final Function<Types.NestedField, Sql> slot;
    private final List<Constraint> keys;
    private final PlanContext context;
    private int staged;

    private UpsertPlanner(Insert insert, InsertedRows proposed, PlanContext context) {
        this.insert = insert;
        this.conflict = insert.onConflict().orElseThrow();
        this.proposed = proposed;
        this.target = new ChangeTarget(insert.target(), context);
        this.rules = target.rules();
        this.slot = WriteLayout.slotOf(rules.schema());
        this.keys = keys();
        this.context = context;
    }

    static Plan plan(Insert insert, InsertedRows proposed, PlanContext context) {
        var planner = new UpsertPlanner(insert, proposed, context);
        Read rows = proposed.read()
                .with(new RowCompletion(planner.rules).generate(proposed.read().query(), Sql.TRUE));
        return new Plan.Staged(context.reads().staging(PROPOSED, rows), planner::planChanges);
    }

    /** The keys whose conflicts the clause is about. */
    private List<Constraint> keys() {
        String table = target.table().id().name();
        List<Constraint> all =
                rules.constraints(table).stream().filter(Constraint::isKey).toList();
        List<Integer> columns = conflict.columns().stream()
                .map(name -> Columns.column(rules.schema(), name).fieldId())
                .toList();
        List<Constraint> chosen = all.stream()
                .filter(key -> (columns.isEmpty() || key.hasColumns(columns))
                        && conflict.constraint().stream().allMatch(name -> Names.match(name.text(), key.name())))
                .toList();
        if (chosen.isEmpty()) {
            throw refusal(
                    all.isEmpty()
                            ? "Table %s has no PRIMARY KEY or UNIQUE constraint, so no row can conflict. Add one, or use MERGE"
                                    .formatted(table)
                            : "ON CONFLICT names no key of table %s. Its keys are %s".formatted(table, shown(all)));
        }
        if (conflict.action() != OnConflict.Action.NOTHING
                && chosen.stream().anyMatch(key -> !key.hasColumns(chosen.get(0).columns()))) {
            throw refusal("Table %s has several keys: %s. Name one, as in ON CONFLICT (column) DO UPDATE"
                    .formatted(table, shown(all)));
        }
        return conflict.action() == OnConflict.Action.NOTHING ? chosen : chosen.subList(0, 1);
    }

    private Plan planChanges() {
        Optional<BatchEntries> batch = BatchEntries.of(context);
        Sql rows = Sql.of("SELECT *, rowid AS ? FROM ?", NUMBER, Sql.name(PROPOSED));
        long end = batch.map(entries -> entries.independent(Sql.name(PROPOSED), proposedKeys()))
                .orElse(0L);
        if (batch.isPresent()) {
            rows = Sql.of(
                    "FROM (?) JOIN ? USING (?) WHERE ?",
                    rows,
                    Sql.name(batch.get().table()),
                    Binding.ENTRY,
                    batch.get().isBefore(end));
        }
        Expression filter = keys.stream()
                .map(key -> context.reads().keyFilter(rules.schema(), key.columns(), PROPOSED, rules.keyOf(key, slot)))
                .reduce(Expressions::or)
                .orElseThrow();
        var inserted = NewRow.inserted(rules);
        Set<Types.NestedField> given = givenColumns();
        proposed.given().stream()
                .filter(value -> given.remove(value.path().get(0)))
                .forEach(value -> inserted.set(value.path(), slot.apply(value.field()), value.offset()));
        Optional<NewRow> updated = updated();
        Sql tail = batch.isPresent() ? Sql.list(List.of(Binding.ENTRY, NUMBER)) : NUMBER;
        Sql fresh = updated.isEmpty() && keys.size() > 1
                ? firstOfEachKey(stage(context.reads()
                        .plan(
                                withNewKeys(rows),
                                new ScanFilters(Map.of(target.relation().marker(), filter)))))
                : withNewKeys(firstOfEachKey(Sql.of("(?)", rows)));
        Sql changes = Sql.of(
                "SELECT ?, true, ?, ? FROM (?)",
                RowAddress.none(),
                Sql.list(WriteLayout.slots(rules.schema())),
                tail,
                fresh);
        if (updated.isPresent()) {
            changes =
                    Sql.of("? UNION ALL ?", updates(updated.get(), firstOfEachKey(Sql.of("(?)", rows)), tail), changes);
        }
        changes = context.with(
                insert.with(), Sql.of("SELECT * EXCLUDE (?) FROM (?) ORDER BY ? ASC", NUMBER, changes, NUMBER));
        List<Constraint> kept = keys.stream()
                .filter(key -> updated.stream().noneMatch(row -> row.mayChange(key.columns())))
                .toList();
        if (batch.isPresent() && kept.isEmpty()) {
            throw BatchEntries.dependent();
        }
        Plan.Change plan = target.plan(
                "merge",
                changes,
                context.reads().scanFilters(changes).with(target.relation(), filter),
                Stream.concat(Stream.of(inserted), updated.stream()).toList(),
                kept,
                "Cannot change a row twice");
        return batch.isPresent()
                ? batch.get().counted(plan, end)
                : new ReturnedRows(insert.with(), ReturnedRows.ChangedTable.of(target), context)
                        .after(plan, insert.returning());
    }

    /** OR REPLACE sets the columns that the statement gives, and keeps the others. */
    private Optional<NewRow> updated() {
        return switch (conflict.action()) {
            case NOTHING -> Optional.empty();
            case UPDATE -> Optional.of(target.updated(conflict.assignments()));
            case REPLACE -> {
                NewRow row = target.unchanged();
                Set<Types.NestedField> given = givenColumns();
                rules.schema().columns().stream()
                        .filter(column -> (given.isEmpty() || given.contains(column))
                                && !keys.get(0).columns().contains(column.fieldId())
                                && rules.generation(column).isEmpty()
                                && rules.identity(column).isEmpty())
                        .forEach(column -> row.set(List.of(column), slot.apply(column), proposed.offset()));
                yield Optional.of(row);
            }
        };
    }

    private Set<Types.NestedField> givenColumns() {
        return proposed.given().stream()
                .map(value -> value.path().get(0))
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** The proposed row is a struct called excluded, so that a bare name can only be the stored row's column. */
    private Sql updates(NewRow row, Sql rows, Sql tail) {
        Sql excluded = Sql.list(
                rules.schema().columns(), column -> Sql.of("? := ?", Sql.name(column.name()), slot.apply(column)));
        UnaryOperator<Sql> select = list -> Sql.of(
                "SELECT ? FROM ? JOIN (SELECT *, struct_pack(?) AS excluded FROM (?)) AS ? ON ? WHERE ?",
                list,
                target.source(),
                excluded,
                rows,
                NEW,
                matches(keys.get(0)),
                conflict.where().map(target::expression).orElse(Sql.TRUE));
        StructFields.check(row.given(), list -> context.with(insert.with(), select.apply(list)), context);
        return select.apply(Sql.of("?, true, ?, ?", target.address(), Sql.list(row.values()), tail));
    }

    /** The rows that share no key with a stored row. */
    private Sql withNewKeys(Sql rows) {
        Sql rest = rows;
        for (Constraint key : keys) {
            rest = Sql.of("FROM (?) AS ? ANTI JOIN ? ON ?", rest, NEW, target.source(), matches(key));
        }
        return rest;
    }

    /** As in DuckDB, of the proposed rows with one key only the first counts. */
    private Sql firstOfEachKey(Sql table) {
        Sql rows = Sql.of("FROM ?", table);
        return Sql.of(
                "? ANTI JOIN (?) USING (?)",
                rows,
                RepeatedKeys.refused(
                        rows, NUMBER, proposedKeys(), query -> stage(Read.of(query)), context.lookup()::hasRows),
                NUMBER);
    }

    private Sql stage(Read rows) {
        String table = PROPOSED + staged++;
        context.analyzer().defineTable(table, rows);
        return Sql.name(table);
    }

    private List<List<Sql>> proposedKeys() {
        return keys.stream().map(key -> rules.keyOf(key, slot)).toList();
    }

    private Sql matches(Constraint key) {
        return RepeatedKeys.equal(rules.keyOf(key, target::column), rules.keyOf(key, slot));
    }

    private String shown(List<Constraint> all) {
        return all.stream()
                .map(key -> key.columns().stream()
                        .map(id -> NameText.ofField(rules.schema(), id))
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", "));
    }

    private GrowlerException refusal(String message) {
        return new GrowlerException(SqlState.INVALID_STATEMENT, message).at(conflict.offset());
    }
}
