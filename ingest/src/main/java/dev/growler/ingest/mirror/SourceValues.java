package dev.growler.ingest.mirror;

import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.RowAddress;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.util.function.Function;
import java.util.stream.IntStream;

/** SQL for the values of a {@link RowSpool}. */
final class SourceValues {
    /** DuckDB's own default. */
    private static final int LINE_BYTES = 2_000_000;

    private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*\"";
    private static final Sql EACH = Sql.name(RowAddress.HIDDEN + "_each");

    private SourceValues() {}

    static Sql cell(int index) {
        return Sql.name(RowAddress.HIDDEN + "_cell" + index);
    }

    /** The rows, with each {@link #cell} as text. */
    static Sql scan(RowSpool file, int cells) {
        Sql columns = Sql.list(IntStream.range(-1, cells)
                .mapToObj(i -> Sql.of("?: 'VARCHAR'", cell(i)))
                .toList());
        boolean ragged = file.hasRowShorterThan(cells);
        return Sql.of(
                "read_csv(?, columns = {?}, auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false, max_line_size = ?, null_padding = ?, parallel = ?)",
                Sql.string(file.finish().toString()),
                columns,
                Sql.number(Math.max(LINE_BYTES, file.longest() + 2L)),
                Sql.bool(ragged),
                Sql.bool(file.canBeSplit() && !ragged));
    }

    /** It fails on a value that does not fit. */
    static Sql typed(Sql text, SourceColumn column, SourceTable table) {
        Function<Sql, Sql> misfit = value -> RaisedError.raise(
                SqlState.INVALID_DATA,
                0,
                Sql.of(
                        "concat(?, left(?, 80), ?)",
                        Sql.string("Cannot sync %s: its column %s holds ".formatted(table.fullName(), column.name())),
                        value,
                        Sql.string(
                                ", which does not fit the type %s. Mend that in the source and sync once with force = true or, from PostgreSQL, add text_columns = '%s.%s'"
                                        .formatted(column.type(), table.name(), column.name()))));
        if (!isList(column.type())) {
            return scalar(text, column.type(), misfit);
        }
        Sql unquoted = Sql.of(
                "CASE WHEN starts_with(?, '\"') THEN regexp_replace(?[2:-2], '\\\\(.)', '\\1', 'gs') ELSE nullif(?, 'NULL') END",
                EACH,
                EACH,
                EACH);
        // An array that does not count from 1 has its bounds in front.
        Sql braced = Sql.of("regexp_replace(?, ?, '')", text, Sql.string("^\\[-?\\d+:-?\\d+\\]="));
        Sql items = each(
                Sql.of("regexp_extract_all(?[2:-2], ?)", braced, Sql.string("(?s)" + QUOTED + "|[^,]+")), unquoted);
        return Sql.of(
                "CASE WHEN regexp_full_match(?, ?) THEN ? WHEN ? IS NOT NULL THEN ? END",
                braced,
                Sql.string("(?s)\\{(?:" + QUOTED + "|[^{}\"])*\\}"),
                each(items, scalar(EACH, element(column.type()), misfit)),
                text,
                misfit.apply(text));
    }

    /** A typed value for a column of its own. */
    static Sql storable(Sql value, SourceColumn column, SourceTable table) {
        if (!column.type().matches("(DATE|TIME).*")) {
            return value;
        }
        boolean isTime = column.type().matches("TIME(\\[])?");
        Sql refusal = RaisedError.raise(
                SqlState.INVALID_DATA,
                0,
                Sql.string(
                        "Cannot sync %s: its column %s holds %s, and Iceberg has no such value. Sync that table with normalize = false"
                                .formatted(
                                        table.fullName(),
                                        column.name(),
                                        isTime ? "the time 24:00:00" : "an infinity")));
        Function<Sql, Sql> checked = item -> Sql.of(
                "CASE WHEN ? THEN ? ELSE ? END",
                isTime ? Sql.of("? = TIME '24:00:00'", item) : Sql.of("isinf(?)", item),
                refusal,
                item);
        return isList(column.type()) ? each(value, checked.apply(EACH)) : checked.apply(value);
    }

    /** A typed value for JSON, in which it loses nothing and does not depend on the time zone. */
    static Sql forJson(Sql value, String type) {
        if (isList(type)) {
            return each(value, forJson(EACH, element(type)));
        }
        return switch (type) {
            case "BOOLEAN", "INTEGER", "BIGINT", SourceColumn.TEXT -> value;
            case "FLOAT", "DOUBLE" ->
                Sql.of(
                        "CASE WHEN isfinite(?) THEN CAST(CAST(? AS VARCHAR) AS JSON) ELSE to_json(CAST(? AS VARCHAR)) END",
                        value,
                        value,
                        value);
            case SourceColumn.BYTES -> Sql.of("base64(?)", value);
            case SourceColumn.INSTANT ->
                Sql.of(
                        "CASE WHEN isfinite(?) THEN CAST(make_timestamp(epoch_us(?)) AS VARCHAR) || '+00' ELSE CAST(? AS VARCHAR) END",
                        value,
                        value,
                        value);
            default -> Sql.of("CAST(? AS VARCHAR)", value);
        };
    }

    private static Sql scalar(Sql text, String type, Function<Sql, Sql> misfit) {
        if (type.equals(SourceColumn.TEXT)) {
            return text;
        } else if (type.equals(SourceColumn.BYTES)) {
            return Sql.of("unhex(?[3:])", text);
        }
        Sql spelt = type.matches("DATE|TIMESTAMP.*")
                ? Sql.of(
                        "CASE WHEN ends_with(?, ' BC') THEN regexp_replace(?, '^([^ ]+)(.*) BC$', '\\1 (BC)\\2') ELSE ? END",
                        text,
                        text,
                        text)
                : text;
        return Sql.of(
                "coalesce(TRY_CAST(? AS ?), CASE WHEN ? IS NOT NULL THEN ? END)",
                spelt,
                Sql.printed(type),
                text,
                misfit.apply(text));
    }

    private static Sql each(Sql list, Sql body) {
        return Sql.of("list_transform(?, lambda ?: ?)", list, EACH, body);
    }

    private static boolean isList(String type) {
        return type.endsWith("[]");
    }

    private static String element(String type) {
        return type.substring(0, type.length() - "[]".length());
    }
}
