package dev.growler.ingest.mirror;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.RowAddress;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The columns that a source's table gets: its own, or one JSON column, and then those that SYNC adds. */
record MirrorColumns(SourceTable source, boolean normalize) {
    static final String ROW_KEY = "_row_key";
    static final String SYNCED_AT = "_synced_at";
    static final String OP_TYPE = "_op_type";
    static final String CDC_TIMESTAMP = "_cdc_timestamp";
    static final List<String> ADDED = List.of(ROW_KEY, SYNCED_AT, OP_TYPE, CDC_TIMESTAMP);
    static final Sql NO_TIME = Sql.of("CAST(NULL AS TIMESTAMPTZ)");
    private static final String DATA = "data";

    void checkNames() {
        var taken = new HashMap<String, String>();
        ADDED.forEach(name -> taken.put(name, "the one that SYNC adds"));
        for (String name : names()) {
            String other = taken.put(Names.fold(name), name);
            if (other != null || Names.fold(name).startsWith(RowAddress.HIDDEN)) {
                throw new GrowlerException(
                        SqlState.ALREADY_EXISTS,
                        "Cannot sync %s: its column %s collides with %s. With normalize = false it is one JSON column"
                                .formatted(source.fullName(), name, requireNonNullElse(other, "Growler's own")));
            }
        }
    }

    /** Without those that SYNC adds. */
    List<String> names() {
        return isWrapped()
                ? List.of(DATA)
                : source.columns().stream()
                        .filter(SourceColumn::isStored)
                        .map(SourceColumn::name)
                        .toList();
    }

    /** The columns by which a row is found. Those of the source's key have bounds that rule files out, and its hash has none. */
    List<String> match() {
        List<SourceColumn> key =
                source.key().stream().map(source.columns()::get).toList();
        return isWrapped()
                        || key.isEmpty()
                        || !key.stream()
                                .allMatch(column ->
                                        column.isStored() && !column.type().matches("FLOAT|DOUBLE|.*]"))
                ? List.of(ROW_KEY)
                : key.stream().map(SourceColumn::name).toList();
    }

    /** The values of {@link #match}, for those of a key. */
    List<Sql> matchValues(List<Sql> key) {
        return match().equals(List.of(ROW_KEY)) ? List.of(hash(source.key(), key)) : key;
    }

    /** The select list, for the source's typed values. */
    Sql row(List<Sql> values, Sql operation, Sql time) {
        return row(
                values,
                IntStream.range(0, values.size())
                        .mapToObj(i -> shown(i, values.get(i)))
                        .toList(),
                operation,
                time);
    }

    /** Likewise, where what is stored of each has been worked out. */
    Sql row(List<Sql> values, List<Sql> shown, Sql operation, Sql time) {
        var list = new ArrayList<Sql>();
        for (int i = 0; i < shown.size(); i++) {
            String name = source.columns().get(i).name();
            if (isWrapped()) {
                list.add(Sql.of("?, ?", Sql.string(name), shown.get(i)));
            } else if (!name.isEmpty()) {
                list.add(Sql.of("? AS ?", shown.get(i), Sql.name(name)));
            }
        }
        var all = new ArrayList<>(
                isWrapped()
                        ? List.of(Sql.of("CAST(json_object(?) AS VARCHAR) AS ?", Sql.list(list), Sql.name(DATA)))
                        : list);
        List<Integer> hashed = hashed();
        all.add(Sql.of(
                "? AS ?, now() AS ?, ? AS ?, ? AS ?",
                hash(hashed, hashed.stream().map(values::get).toList()),
                Sql.name(ROW_KEY),
                Sql.name(SYNCED_AT),
                operation,
                Sql.name(OP_TYPE),
                time,
                Sql.name(CDC_TIMESTAMP)));
        return Sql.list(all);
    }

    /**
     * The key that a stored row has under the source's present definition, in which its columns may have other types. A
     * row that lacks the values for it keeps the one that it has.
     */
    Sql rowKeyOf(Sql row, Predicate<String> isStored) {
        Sql kept = MirrorWrite.column(row, ROW_KEY);
        List<Integer> hashed = hashed();
        if (!hashed.stream().map(source.columns()::get).allMatch(this::canBeReadBack)) {
            return kept;
        }
        List<Sql> values = hashed.stream()
                .map(i -> Sql.of(
                        "TRY_CAST(? AS ?)",
                        isStored.test(holder(i)) ? readBack(MirrorWrite.column(row, holder(i)), i) : Sql.NULL,
                        Sql.printed(source.columns().get(i).type())))
                .toList();
        Sql isKnown = Sql.join(
                source.key().isEmpty() ? " OR " : " AND ",
                values.stream().map(value -> Sql.of("(? IS NOT NULL)", value)).toList());
        return Sql.of("CASE WHEN ? THEN ? ELSE ? END", isKnown, hash(hashed, values), kept);
    }

    /** What is stored of a column's typed value. */
    Sql shown(int column, Sql value) {
        return isWrapped()
                ? Sql.of(
                        "to_json(?)",
                        SourceValues.forJson(value, source.columns().get(column).type()))
                : SourceValues.storable(value, source.columns().get(column), source);
    }

    /** The column of the mirror that holds one of the source's. */
    String holder(int column) {
        return isWrapped() ? DATA : source.columns().get(column).name();
    }

    /** What {@link #shown} was, from the value of its {@link #holder}. */
    Sql shownIn(Sql holder, int column) {
        String pointer =
                "/" + source.columns().get(column).name().replace("~", "~0").replace("/", "~1");
        return isWrapped() ? Sql.of("json_extract(?, ?)", holder, Sql.string(pointer)) : holder;
    }

    /** JSON has bytes in base64, which no cast undoes. */
    private boolean canBeReadBack(SourceColumn column) {
        return column.isStored() && !(isWrapped() && column.type().startsWith(SourceColumn.BYTES));
    }

    /** The holder may be from before the table was wrapped, and then is no JSON. */
    private Sql readBack(Sql holder, int column) {
        if (!isWrapped()) {
            return holder;
        }
        Sql json = shownIn(Sql.of("TRY_CAST(? AS JSON)", holder), column);
        return source.columns().get(column).type().endsWith("[]") ? json : Sql.of("json_extract_string(?, '$')", json);
    }

    private List<Integer> hashed() {
        return source.key().isEmpty()
                ? IntStream.range(0, source.columns().size()).boxed().toList()
                : source.key();
    }

    /** Stored rows are found by it, so it can never change. */
    private Sql hash(List<Integer> columns, List<Sql> values) {
        return Sql.of(
                "md5(CAST(json_array(?) AS VARCHAR))",
                Sql.list(IntStream.range(0, columns.size())
                        .mapToObj(i -> SourceValues.forJson(
                                values.get(i),
                                source.columns().get(columns.get(i)).type()))
                        .toList()));
    }

    private boolean isWrapped() {
        return !normalize && source.shape() == SourceTable.Shape.COLUMNS;
    }
}
