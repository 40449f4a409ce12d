package dev.growler.ingest.mirror;

import static dev.growler.ingest.mirror.MirrorWrite.DELETED;
import static dev.growler.ingest.mirror.MirrorWrite.NEW;
import static dev.growler.ingest.mirror.MirrorWrite.OLD;
import static dev.growler.ingest.mirror.MirrorWrite.column;

import dev.growler.common.Sql;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.OwnLoad;
import dev.growler.ingest.load.TableLoad;
import dev.growler.planner.plan.Read;
import dev.growler.spi.database.RowSpool;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans the writes of rows that were exported from a source's table. */
public final class CopyPlanner {
    private CopyPlanner() {}

    /** The file has all of the table's rows. */
    public static TableLoad whole(
            Mirror mirror, RowSpool file, SyncPosition next, SyncOptions options, LoadContext context) {
        var write = new MirrorWrite(mirror, next, options, context);
        Sql rows = rows(write, file);
        return write.replace(options.softDelete() && write.stored.isPresent() ? withVanished(write, rows) : rows, next);
    }

    /** The file has the rows from a cursor's value on. Those that are stored as they are, such as the last time's, are left alone. */
    public static TableLoad recent(
            Mirror mirror, RowSpool file, SyncPosition next, SyncOptions options, LoadContext context) {
        var write = new MirrorWrite(mirror, next, options, context);
        Sql rows = write.stage(rows(write, file));
        var wanted = new LinkedHashSet<>(List.of(MirrorColumns.ROW_KEY));
        write.columns.names().stream().filter(write::isStored).forEach(wanted::add);
        Sql old =
                write.stageStored(wanted, Sql.of("SELECT ? FROM ?", Sql.list(write.columns.match(), Sql::name), rows));
        Sql differs = Sql.join(
                " OR ",
                Stream.concat(Stream.of(MirrorColumns.ROW_KEY), write.columns.names().stream())
                        .map(name -> Sql.of(
                                "(? IS DISTINCT FROM ?)",
                                column(NEW, name),
                                wanted.contains(name) ? column(OLD, name) : Sql.NULL))
                        .toList());
        return write.load(Sql.of(
                        "SELECT ?.* REPLACE (CASE WHEN ? IS NULL THEN 'c' ELSE 'u' END AS ?), false AS ? FROM ? AS ? LEFT JOIN ? AS ? ON ? WHERE ?",
                        NEW,
                        column(OLD, MirrorColumns.ROW_KEY),
                        Sql.name(MirrorColumns.OP_TYPE),
                        Sql.name(OwnLoad.DELETES),
                        rows,
                        NEW,
                        old,
                        OLD,
                        write.matching(),
                        differs))
                .upserting(write.columns.match());
    }

    private static Sql rows(MirrorWrite write, RowSpool file) {
        List<Sql> typed = write.values(0);
        List<Sql> names =
                IntStream.range(0, typed.size()).mapToObj(SourceValues::cell).toList();
        return Sql.of(
                "SELECT ? FROM (SELECT ? FROM ?) AS typed(?)",
                write.columns.row(names, Sql.string("r"), MirrorColumns.NO_TIME),
                Sql.list(typed),
                SourceValues.scan(file, typed.size()),
                Sql.list(names));
    }

    /** Adds the stored rows that the source no longer has, as deleted ones. */
    private static Sql withVanished(MirrorWrite write, Sql rows) {
        Sql wasDeleted = Sql.of("? = ?", column(OLD, MirrorColumns.OP_TYPE), DELETED);
        Sql rowKey = write.columns.rowKeyOf(OLD, write::isStored);
        Sql kept = Sql.list(write.context.analyzer().describe(Read.of(rows)), column -> switch (column.name()) {
            case MirrorColumns.ROW_KEY -> rowKey;
            case MirrorColumns.OP_TYPE -> DELETED;
            case MirrorColumns.SYNCED_AT ->
                Sql.of("CASE WHEN ? THEN ? ELSE now() END", wasDeleted, column(OLD, column.name()));
            case MirrorColumns.CDC_TIMESTAMP ->
                Sql.of("CASE WHEN ? THEN ? END", wasDeleted, column(OLD, column.name()));
            default ->
                Sql.of(
                                "CAST(? AS ?)",
                                write.isStored(column.name()) ? column(OLD, column.name()) : Sql.NULL,
                                Sql.printed(column.type()))
                        .blame("column " + column.name() + " of a deleted row");
        });
        return Sql.of(
                "? UNION ALL SELECT ? FROM ? AS ? ANTI JOIN (?) AS ? ON ? = ?",
                rows,
                kept,
                write.storedRows().name(),
                OLD,
                rows,
                NEW,
                rowKey,
                column(NEW, MirrorColumns.ROW_KEY));
    }
}
