package dev.growler.ingest.load;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.planner.change.ChangeTarget;
import dev.growler.planner.change.NewRow;
import dev.growler.planner.context.Columns;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The mode scd2, which keeps each key's versions. A version is valid from its start, and until just before its end. */
final class VersionedWrite {
    static final String FROM = "_valid_from";
    static final String TO = "_valid_to";

    private final LoadWrite write;
    private final KeyedWrite keyed;
    private final List<Types.NestedField> key;
    private final CheckedRows checked;
    private final LoadOptions options;
    private final Staging staging;
    private final LoadContext context;
    private final Sql time;

    VersionedWrite(
            LoadWrite write,
            KeyedWrite keyed,
            List<Types.NestedField> key,
            CheckedRows checked,
            LoadOptions options,
            Staging staging) {
        this.write = write;
        this.keyed = keyed;
        this.key = key;
        this.checked = checked;
        this.options = options;
        this.staging = staging;
        this.context = write.context();
        this.time = options.shaping().validAt().orElseThrow();
    }

    /** The primary key of a table that the load creates. */
    static List<Identifier> tableKey(List<Identifier> key, LoadOptions options) {
        return options.mode() == LoadOptions.Mode.SCD2
                ? Stream.concat(key.stream(), Stream.of(new Identifier(FROM, 0)))
                        .toList()
                : key;
    }

    /** Rows without a start would be versions of no time, and a key without it could have only one version. */
    static void checkTable(TableVersion table, LoadOptions options) {
        if (options.mode() != LoadOptions.Mode.SCD2) {
            return;
        }
        Optional<Types.NestedField> start = Columns.find(table.schema().asStruct(), FROM);
        if (Stream.of(start, Columns.find(table.schema().asStruct(), TO))
                .anyMatch(column -> column.filter(found -> found.type().equals(Types.TimestampType.withZone()))
                        .isEmpty())) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "To keep versions, table %s needs the columns %s and %s, of the type TIMESTAMPTZ"
                            .formatted(table.id(), FROM, TO));
        }
        for (Constraint unique :
                TableRules.of(table.metadata()).enforcedKeys(table.id().name())) {
            if (!unique.columns().contains(start.orElseThrow().fieldId())) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "Table %s cannot keep versions, as its %s does not include %s"
                                .formatted(table.id(), unique.label(), FROM));
            }
        }
    }

    Plan.Write plan(Sql rows, Sql winners) {
        if (write.stored().isEmpty()) {
            return keyed.append(winners);
        }
        if (options.isComplete() && !options.allowEmpty() && !context.lookup().hasRows(rows)) {
            throw new GrowlerException(
                    SqlState.INVALID_DATA,
                    "The source has no rows, so complete = true would close every key of %s. If that is meant, add allow_empty = true"
                            .formatted(write.table()));
        }
        ChangeTarget target = write.target().orElseThrow();
        ScanFilters filters = KeyedWrite.scanFilters(
                target, options.isComplete() ? Expressions.alwaysTrue() : keyed.among(key, winners, target));
        Sql news = withoutPast(winners, rows, target, filters);
        Sql on = Sql.of("? AND ? IS NULL", keyed.equal(key, target), column(TO, target));
        NewRow closed = target.unchanged();
        closed.set(List.of(field(TO)), time, write.offset());
        NewRow opened = opened(target);
        // A version that would end as it starts has never been valid.
        Sql closing = Sql.of(
                "SELECT ?, ? IS DISTINCT FROM ?, ? FROM ?",
                target.address(),
                column(FROM, target),
                time,
                Sql.list(closed.values()),
                target.source());
        var parts = new ArrayList<>(List.of(
                Sql.of(
                        "? JOIN (?) AS ? ON ? WHERE ? OR ?",
                        closing,
                        news,
                        KeyedWrite.NEW,
                        on,
                        CheckedRows.DELETES,
                        differs(target)),
                Sql.of(
                        "SELECT ?, true, ? FROM (?) AS ? LEFT JOIN ? ON ? WHERE NOT ? AND (NOT ? OR ?)",
                        RowAddress.none(),
                        Sql.list(opened.values()),
                        news,
                        KeyedWrite.NEW,
                        target.source(),
                        on,
                        CheckedRows.DELETES,
                        target.isPresent(),
                        differs(target))));
        if (options.isComplete()) {
            parts.add(Sql.of(
                    "? ANTI JOIN (?) AS ? ON ? WHERE ? IS NULL AND ?",
                    closing,
                    rows,
                    KeyedWrite.NEW,
                    keyed.equal(key, target),
                    column(TO, target),
                    isValid(target)));
        }
        return target.plan(
                "merge", Sql.join(" UNION ALL ", parts), filters, List.of(closed, opened), "Cannot change a row twice");
    }

    /** Leaves out the keys that have changed after the load's time. The load must agree with what they were then. */
    private Sql withoutPast(Sql winners, Sql rows, ChangeTarget target, ScanFilters filters) {
        Sql equal = keyed.equal(key, target);
        Sql isLater = Sql.of("greatest(?, ?) > ?", column(FROM, target), column(TO, target), time);
        Sql past = Sql.name(staging.stage(context.reads()
                .plan(
                        Sql.of(
                                "SELECT ?.* FROM (?) AS ? SEMI JOIN ? ON ? AND ?",
                                KeyedWrite.NEW,
                                winners,
                                KeyedWrite.NEW,
                                target.source(),
                                equal,
                                isLater),
                        filters)));
        if (options.isComplete()) {
            refuseAny(
                    Sql.of(
                            "SELECT ? FROM ? ANTI JOIN (?) AS ? ON ? WHERE ? AND ?",
                            shown(target::column),
                            target.source(),
                            rows,
                            KeyedWrite.NEW,
                            equal,
                            isLater,
                            isValid(target)),
                    filters);
        }
        if (!context.lookup().hasRows(Sql.of("FROM ?", past))) {
            return winners;
        }
        refuseAny(
                Sql.of(
                        "SELECT ? FROM ? AS ? LEFT JOIN ? ON ? AND ? WHERE CASE WHEN ? THEN ? OR ? ELSE NOT ? END",
                        shown(keyed::loaded),
                        past,
                        KeyedWrite.NEW,
                        target.source(),
                        equal,
                        isValid(target),
                        target.isPresent(),
                        CheckedRows.DELETES,
                        differs(target),
                        CheckedRows.DELETES),
                filters);
        return Sql.of("FROM (?) ANTI JOIN ? USING (?)", winners, past, KeyedWrite.NUMBER);
    }

    private void refuseAny(Sql keys, ScanFilters filters) {
        for (List<@Nullable String> row :
                context.lookup().rows(context.reads().plan(Sql.of("? LIMIT 1", keys), filters))) {
            throw new GrowlerException(
                    SqlState.INVALID_DATA,
                    "Cannot change the past: the row of table %s with %s has changed after this load's valid_at. Load in the order of time"
                            .formatted(write.table(), row.get(0)));
        }
    }

    /** A new version has the earlier one's values in the columns that the source lacks. */
    private NewRow opened(ChangeTarget target) {
        NewRow row = NewRow.inserted(target.rules());
        for (Types.NestedField column : target.schema().columns()) {
            boolean isLoaded = checked.sourceOf(column).isPresent();
            if (isLoaded
                    || (target.rules().identity(column).isEmpty()
                            && target.rules().generation(column).isEmpty())) {
                Sql lacks = isLoaded ? checked.lacks(column).orElse(Sql.FALSE) : Sql.TRUE;
                row.set(
                        List.of(column),
                        Sql.of(
                                "CASE WHEN ? AND ? THEN ? ELSE ? END",
                                target.isPresent(),
                                lacks,
                                target.column(column),
                                isLoaded ? keyed.loaded(column) : target.rules().defaultOf(column)),
                        write.offset());
            }
        }
        return row;
    }

    /** Values are also compared as bytes, since to SQL the two zeros are equal, and under a collation so is other text. */
    private Sql differs(ChangeTarget target) {
        var tests = new ArrayList<>(List.of(Sql.FALSE));
        for (Types.NestedField column : target.schema().columns()) {
            if (checked.sourceOf(column).isPresent()
                    && !options.shaping().labels().contains(Names.fold(column.name()))) {
                Sql old = target.column(column);
                Sql loaded = keyed.loaded(column);
                tests.add(Sql.of(
                        "(NOT ? AND (? IS DISTINCT FROM ? OR encode(CAST(? AS VARCHAR)) IS DISTINCT FROM encode(CAST(? AS VARCHAR))))",
                        checked.lacks(column).orElse(Sql.FALSE),
                        old,
                        loaded,
                        old,
                        loaded));
            }
        }
        return Sql.of("(?)", Sql.join(" OR ", tests));
    }

    /** Whether a stored version is the one of the load's time. */
    private Sql isValid(ChangeTarget target) {
        return Sql.of(
                "coalesce(? <= ?, true) AND coalesce(? > ?, true)",
                column(FROM, target),
                time,
                column(TO, target),
                time);
    }

    private Sql shown(Function<Types.NestedField, Sql> value) {
        return Sql.of(
                "concat_ws(', ', ?)",
                Sql.list(
                        key,
                        column -> Sql.of(
                                "? || CAST(? AS VARCHAR)", Sql.string(column.name() + " = "), value.apply(column))));
    }

    private Sql column(String name, ChangeTarget target) {
        return target.column(field(name));
    }

    private Types.NestedField field(String name) {
        return Columns.find(write.layout().schema().asStruct(), name).orElseThrow();
    }
}
