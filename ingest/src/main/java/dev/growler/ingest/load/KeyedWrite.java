package dev.growler.ingest.load;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Input;
import dev.growler.planner.change.ChangeTarget;
import dev.growler.planner.change.NewRow;
import dev.growler.planner.change.RowCompletion;
import dev.growler.planner.context.Columns;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.ScanFilters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The merge modes. Each takes a cheap query for good {@link CheckedRows} that are numbered in the input's order. */
final class KeyedWrite {
    static final Sql NUMBER = Sql.name(RowAddress.HIDDEN + "_number");

    static final Sql NEW = Sql.name(RowAddress.HIDDEN + "_new");

    private final LoadWrite write;
    private final LoadOptions.Mode mode;
    private final LoadOptions.Merging merging;
    private final Ranking ranking;
    private final List<Types.NestedField> key;
    private final List<Types.NestedField> mergeKey;
    private final CheckedRows checked;
    private final Staging staging;
    private final LoadContext context;

    KeyedWrite(
            LoadWrite write,
            LoadOptions options,
            List<Types.NestedField> key,
            List<Types.NestedField> mergeKey,
            CheckedRows checked,
            Staging staging,
            LoadContext context) {
        this.write = write;
        this.mode = options.mode();
        this.merging = options.merging();
        this.ranking = new Ranking(merging.order());
        this.key = key;
        this.mergeKey = mergeKey;
        this.checked = checked;
        this.staging = staging;
        this.context = context;
    }

    /** Gives each row whose key is not stored its {@link CheckedRows#IF_NEW}. The guard may then fail on it. */
    Sql judgeNewKeys(Sql rows, UnaryOperator<Sql> guarded) {
        Sql suspects = Sql.of("FROM (?) WHERE ? IS NULL AND ? IS NOT NULL", rows, Input.PROBLEM, CheckedRows.IF_NEW);
        Sql numbers = Sql.of("SELECT ?.? FROM (?) AS ?", NEW, NUMBER, suspects, NEW);
        Read fresh = write.target()
                .map(target -> context.reads()
                        .plan(
                                Sql.of("? ANTI JOIN ? ON ?", numbers, target.source(), equal(key, target)),
                                scanFilters(target, among(key, suspects, target))))
                .orElse(Read.of(numbers));
        Sql judged = Sql.of(
                "SELECT * REPLACE (CASE WHEN ? IN (FROM ?) THEN ? ELSE ? END AS ?) FROM (?) ORDER BY ? ASC",
                NUMBER,
                Sql.name(staging.stage(fresh)),
                CheckedRows.IF_NEW,
                Input.PROBLEM,
                Input.PROBLEM,
                rows,
                NUMBER);
        return Sql.of("FROM ?", Sql.name(staging.stage(Read.of(guarded.apply(judged)))));
    }

    /** The rows that count: the first of each key, unless an earlier load has had a change that comes before it. */
    Sql winners(Sql rows, Optional<RememberedKeys> remembered) {
        Sql unique = rows;
        if (mode.updates() && merging.order().isEmpty() && !merging.isLog()) {
            checkUnique(rows);
        } else if (!key.isEmpty()) {
            unique = firstOfEachKey(rows);
        }
        if (write.stored().isEmpty()) {
            return unique;
        }
        Sql current = withoutLate(unique);
        return remembered
                .flatMap(keys -> keys.outranked(current))
                .map(outranked -> withoutOutranked(outranked, current))
                .orElse(current);
    }

    Plan.Write upsert(Sql winners) {
        Optional<ChangeTarget> stored = write.target();
        if (stored.isEmpty()) {
            return append(winners);
        }
        ChangeTarget target = stored.get();
        NewRow updated = target.unchanged();
        NewRow inserted = NewRow.inserted(target.rules());
        for (Types.NestedField column : target.schema().columns()) {
            if (checked.sourceOf(column).isPresent()) {
                Sql value = checked.lacks(column)
                        .map(test ->
                                Sql.of("CASE WHEN ? THEN ? ELSE ? END", test, target.column(column), loaded(column)))
                        .orElse(loaded(column));
                // A row keeps its number unless the load has another for it.
                updated.set(
                        List.of(column),
                        target.rules().identity(column).isPresent()
                                ? Sql.of("coalesce(?, ?)", value, target.column(column))
                                : value,
                        write.offset());
                inserted.set(List.of(column), loaded(column), write.offset());
            }
        }
        Sql on = equal(key, target);
        Sql ofStored = Sql.of(
                "SELECT ?, NOT ?, ? FROM ? JOIN (?) AS ? ON ?",
                target.address(),
                CheckedRows.DELETES,
                Sql.list(updated.values()),
                target.source(),
                winners,
                NEW,
                on);
        Sql ofNew = Sql.of(
                "SELECT ?, true, ? FROM (?) AS ? ANTI JOIN ? ON ? WHERE NOT ?",
                RowAddress.none(),
                Sql.list(inserted.values()),
                winners,
                NEW,
                target.source(),
                on,
                CheckedRows.DELETES);
        // The union of those two would read the table twice.
        Sql both = Sql.of(
                "SELECT ?, NOT ?, ? FROM (?) AS ? LEFT JOIN ? ON ? WHERE ? OR NOT ?",
                target.address(),
                CheckedRows.DELETES,
                either(target.isPresent(), updated, inserted),
                winners,
                NEW,
                target.source(),
                on,
                target.isPresent(),
                CheckedRows.DELETES);
        return target.paired(
                target.plan(
                        "merge",
                        both,
                        scanFilters(target, among(key, winners, target)),
                        List.of(updated, inserted),
                        "Cannot change a row twice"),
                pairing(key, winners, target, Optional.of(ofStored), Optional.of(ofNew)));
    }

    private static Sql either(Sql test, NewRow first, NewRow second) {
        List<Sql> ifTrue = first.values();
        List<Sql> ifFalse = second.values();
        return Sql.list(
                IntStream.range(0, ifTrue.size()).boxed().toList(),
                i -> ifTrue.get(i).text().equals(ifFalse.get(i).text())
                        ? ifTrue.get(i)
                        : Sql.of("CASE WHEN ? THEN ? ELSE ? END", test, ifTrue.get(i), ifFalse.get(i)));
    }

    Plan.Write deleteInsert(Sql rows, Sql winners) {
        Optional<ChangeTarget> stored = write.target();
        if (stored.isEmpty()) {
            return append(winners);
        }
        ChangeTarget target = stored.get();
        if (merging.scope().isPresent()) {
            return new Plan.Overwrite(
                    append(winners),
                    target.delete(Optional.empty(), merging.scope().get()));
        }
        var found = new ArrayList<Sql>();
        Expression filter = Expressions.alwaysFalse();
        if (!key.isEmpty() && merging.findsMovedKeys()) {
            found.add(matching(key, winners, target));
            filter = among(key, winners, target);
        }
        if (!mergeKey.isEmpty()) {
            found.add(matching(mergeKey, rows, target));
            filter = Expressions.or(filter, Expressions.or(among(mergeKey, rows, target), nulls(rows)));
        }
        // Two keys would each need the rows in other tasks.
        Optional<Pairing> pairing = found.size() > 1
                ? Optional.empty()
                : pairing(
                        mergeKey.isEmpty() ? key : mergeKey,
                        mergeKey.isEmpty() ? winners : rows,
                        target,
                        found.stream().findFirst(),
                        Optional.empty());
        return new Plan.Overwrite(
                append(winners),
                target.plan(
                                "merge",
                                Sql.join(" UNION ", found),
                                scanFilters(target, filter),
                                List.of(),
                                "Cannot delete a row twice")
                        .paired(pairing));
    }

    /** Those of the winners that are among some rows. */
    Sql onlyAmong(Sql winners, Sql rows) {
        return without(
                Read.of(Sql.of("SELECT ? FROM (?) ANTI JOIN (?) USING (?)", NUMBER, winners, rows, NUMBER)),
                NUMBER,
                winners);
    }

    /** The winners of an upsert, each with the stored row's values in the columns that its file lacks. */
    Read merged(Sql winners, ChangeTarget target) {
        List<Sql> kept = target.schema().columns().stream()
                .flatMap(column -> checked
                        .lacks(column)
                        .map(test -> Sql.of(
                                "CASE WHEN ? AND ? THEN ? ELSE ? END AS ?",
                                target.isPresent(),
                                test,
                                target.column(column),
                                loaded(column),
                                write.slot(column)))
                        .stream())
                .toList();
        if (kept.isEmpty()) {
            return Read.of(winners);
        }
        Sql rows = Sql.of(
                "SELECT ?.* REPLACE (?) FROM (?) AS ? LEFT JOIN ? ON ?",
                NEW,
                Sql.list(kept),
                winners,
                NEW,
                target.source(),
                equal(key, target));
        return context.reads()
                .plan(
                        new RowCompletion(target.rules()).generate(rows, Sql.of("NOT ?", CheckedRows.DELETES)),
                        scanFilters(target, among(key, winners, target)));
    }

    /** Whether the load replaces or deletes the stored row. */
    Sql removes(Sql rows, Sql winners, ChangeTarget target) {
        if (merging.scope().isPresent()) {
            return Sql.of("(?) IS TRUE", merging.scope().get());
        }
        var tests = new ArrayList<>(List.of(Sql.FALSE));
        if (!key.isEmpty() && merging.findsMovedKeys()) {
            tests.add(Sql.of("EXISTS (FROM (?) AS ? WHERE ?)", winners, NEW, equal(key, target)));
        }
        if (!mergeKey.isEmpty()) {
            tests.add(Sql.of("EXISTS (FROM (?) AS ? WHERE ?)", rows, NEW, same(mergeKey, target)));
        }
        return Sql.join(" OR ", tests);
    }

    Plan.Append append(Sql rows) {
        return write.append(Read.of(Sql.of("FROM (?) WHERE NOT ?", rows, CheckedRows.DELETES)));
    }

    private void checkUnique(Sql rows) {
        Sql shown = Sql.list(
                key,
                column -> Sql.of("? || CAST(? AS VARCHAR)", Sql.string(column.name() + " = "), write.slot(column)));
        Sql place = Sql.of("? || ', line ' || ?", Input.FILE, Input.LINE);
        List<List<@Nullable String>> repeated = context.lookup()
                .rows(Sql.of(
                        "SELECT concat_ws(', ', ?), arg_min(?, ?), arg_max(?, ?) FROM (?) SEMI JOIN (SELECT ? FROM (?) GROUP BY ALL HAVING count(*) > 1 LIMIT 1) USING (?) GROUP BY 1",
                        shown,
                        place,
                        NUMBER,
                        place,
                        NUMBER,
                        rows,
                        slots(key),
                        rows,
                        slots(key)));
        for (List<@Nullable String> row : repeated) {
            throw new GrowlerException(
                    SqlState.CARDINALITY_VIOLATION,
                    "The source has more than one row with %s%s. Say which one wins, as with dedup_sort = 'updated_at DESC'"
                            .formatted(
                                    row.get(0),
                                    row.get(1) == null ? "" : " (%s, and %s)".formatted(row.get(1), row.get(2))));
        }
    }

    /** Among equals, the later row of the input wins. */
    private Sql firstOfEachKey(Sql rows) {
        var order = new ArrayList<>(ranking.sortKeys(ranks()));
        order.add(Sql.of("? DESC", NUMBER));
        Sql losers = Sql.of(
                "SELECT ? FROM (?) QUALIFY row_number() OVER (PARTITION BY ? ORDER BY ?) > 1",
                NUMBER,
                rows,
                slots(key),
                Sql.list(order));
        return without(Read.of(losers), NUMBER, rows);
    }

    /** Leaves out the rows that a stored row comes before, so that a late file does no harm. */
    private Sql withoutLate(Sql rows) {
        List<Types.NestedField> columns = merging.order().stream()
                .flatMap(rank -> Columns.find(
                        write.layout().schema().asStruct(), rank.column().text())
                        .stream())
                .toList();
        if (!merging.isByKeyAlone()
                || columns.isEmpty()
                || columns.size() < merging.order().size()) {
            return rows;
        }
        ChangeTarget target = write.target().orElseThrow();
        Sql comesBefore = ranking.comesBefore(
                columns.stream().map(target::column).toList(),
                ranks().stream().map(rank -> Sql.of("?.?", NEW, rank)).toList());
        Sql late = Sql.of(
                "SELECT ? FROM ? JOIN (?) AS ? ON ? WHERE ?",
                Sql.list(key, this::loaded),
                target.source(),
                rows,
                NEW,
                equal(key, target),
                comesBefore);
        Read keys = context.reads().plan(late, scanFilters(target, among(key, rows, target)));
        return without(keys.paired(pairing(key, rows, target, Optional.of(late), Optional.empty())), slots(key), rows);
    }

    /** Leaves out the rows that a remembered change comes before. An update speaks for its row only while that is stored. */
    private Sql withoutOutranked(Read outranked, Sql rows) {
        Sql found = Sql.name(staging.stage(outranked));
        Sql deleted = Sql.of("SELECT ? FROM ? WHERE ?", slots(key), found, CheckedRows.DELETES);
        Sql updated = Sql.of("FROM ? WHERE NOT ?", found, CheckedRows.DELETES);
        if (!merging.isByKeyAlone() || isEmpty(updated)) {
            return without(Read.of(deleted), slots(key), rows);
        }
        ChangeTarget target = write.target().orElseThrow();
        Sql late = Sql.of(
                "? UNION ALL SELECT ? FROM ? JOIN (?) AS ? ON ?",
                deleted,
                Sql.list(key, this::loaded),
                target.source(),
                updated,
                NEW,
                equal(key, target));
        return without(context.reads().plan(late, scanFilters(target, among(key, updated, target))), slots(key), rows);
    }

    private List<Sql> ranks() {
        return IntStream.range(0, merging.order().size())
                .mapToObj(CheckedRows::rank)
                .toList();
    }

    private boolean isEmpty(Sql rows) {
        return context.lookup().rows(Sql.of("FROM (?) LIMIT 1", rows)).isEmpty();
    }

    /** The sort restores the input's order, which a join gives up. Most loads leave nothing out, and are spared both. */
    private Sql without(Read unwanted, Sql columns, Sql rows) {
        Sql dropped = Sql.name(staging.stage(unwanted));
        if (isEmpty(Sql.of("FROM ?", dropped))) {
            return rows;
        }
        Sql rest = Sql.of("FROM (?) ANTI JOIN ? USING (?) ORDER BY ? ASC", rows, dropped, columns, NUMBER);
        return Sql.of("FROM ?", Sql.name(staging.stage(Read.of(rest))));
    }

    private Optional<Pairing> pairing(
            List<Types.NestedField> columns,
            Sql rows,
            ChangeTarget target,
            Optional<Sql> ofStored,
            Optional<Sql> ofNew) {
        return Optional.of(new Pairing(
                staging.tableOf(rows),
                ofStored,
                ofNew,
                target.partners(Sql.of("(?) AS ?", rows, NEW), equal(columns, target)),
                columns.stream()
                        .map(column -> new Pairing.Key(column.fieldId(), Sql.name(column.name()), write.slot(column)))
                        .toList()));
    }

    private Sql matching(List<Types.NestedField> columns, Sql rows, ChangeTarget target) {
        return Sql.of(
                "SELECT ?, false FROM ? SEMI JOIN (?) AS ? ON ?",
                target.address(),
                target.source(),
                rows,
                NEW,
                same(columns, target));
    }

    private Sql same(List<Types.NestedField> columns, ChangeTarget target) {
        return Sql.join(
                " AND ",
                columns.stream()
                        .map(column -> Sql.of("? IS NOT DISTINCT FROM ?", target.column(column), loaded(column)))
                        .toList());
    }

    /** The stored rows that may have the values which these columns have in the load, none of them NULL. */
    Expression among(List<Types.NestedField> columns, Sql rows, ChangeTarget target) {
        String values = staging.stage(Read.of(Sql.of("SELECT ? FROM (?)", slots(columns), rows)));
        Sql join = Sql.of(
                "SELECT 1 FROM ? JOIN ? AS ? ON ?", target.source(), Sql.name(values), NEW, equal(columns, target));
        return context.reads().joinFilter(join, target.relation(), values);
    }

    /** NULL is a value of a merge key like any other, or a repeated load would double those rows. */
    private Expression nulls(Sql rows) {
        Expression filter = Expressions.alwaysFalse();
        for (Types.NestedField column : mergeKey) {
            if (!context.lookup()
                    .rows(Sql.of("SELECT 1 FROM (?) WHERE ? IS NULL LIMIT 1", rows, write.slot(column)))
                    .isEmpty()) {
                filter = Expressions.or(
                        filter,
                        column.type().isPrimitiveType() ? Expressions.isNull(column.name()) : Expressions.alwaysTrue());
            }
        }
        return filter;
    }

    static ScanFilters scanFilters(ChangeTarget target, Expression filter) {
        return new ScanFilters(Map.of(target.relation().marker(), filter));
    }

    Sql equal(List<Types.NestedField> columns, ChangeTarget target) {
        return Sql.join(
                " AND ",
                columns.stream()
                        .map(column -> Sql.of("? = ?", target.column(column), loaded(column)))
                        .toList());
    }

    Sql loaded(Types.NestedField column) {
        return Sql.of("?.?", NEW, write.slot(column));
    }

    private Sql slots(List<Types.NestedField> columns) {
        return Sql.list(columns, write::slot);
    }
}
