package dev.growler.executor.decoded;

import dev.growler.catalog.cache.FileCache;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.HashFunctions;
import dev.growler.executor.duck.ResourceLimits;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.duck.WorkspaceObjects;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Writes decoded copies. Each has a DuckDB instance of its own, since a failure to write a database can end the whole instance. */
record Decoder(Duck session, FileCache cache, Cancellation cancellation) {
    private static final long WATCH_MILLIS = 20;

    DecodedCopy write(Scan scan, Set<StoredColumn> columns, Path path, long mostBytes) {
        List<LiveFile> files = LiveFile.of(scan);
        var watch = new Timer("growler-decoding", true);
        try (var duck = new Duck(new Cancellation(), session.caches())) {
            watch.schedule(stopping(duck, path, mostBytes), 0, WATCH_MILLIS);
            ResourceLimits.lend(session, duck);
            duck.run(Sql.of(
                    "SET fsync_mode = 'none'; ATTACH ? AS target (TYPE duckdb, RECOVERY_MODE no_wal_writes)",
                    Sql.string(path.toString())));
            fill(scan, columns, new Workspace(duck, new HashFunctions(), cache, new WorkspaceObjects(duck), () -> {}));
            duck.run(Sql.of("CHECKPOINT target"));
        } finally {
            watch.cancel();
        }
        long bytes = path.toFile().length();
        if (bytes > mostBytes) {
            throw new GrowlerException(SqlState.IO_ERROR, "The copy takes " + Sizes.print(bytes));
        }
        return new DecodedCopy(
                path,
                bytes,
                scan.metadata().uuid(),
                IntStream.range(0, files.size()).boxed().collect(Collectors.toMap(files::get, i -> i)),
                columns);
    }

    private static void fill(Scan scan, Set<StoredColumn> wanted, Workspace workspace) {
        List<Types.NestedField> columns = scan.schema().columns().stream()
                .filter(column -> wanted.contains(StoredColumn.of(column, scan)))
                .toList();
        Sql table = Sql.name(List.of("target", DecodedCopy.TABLE));
        try {
            Sql rows = new ScanQuery(
                            new Scan(scan.table(), scan.schema(), scan.metadata(), scan.io(), scan.files(), true),
                            workspace)
                    .all();
            workspace
                    .duck()
                    .run(Sql.of(
                            "CREATE TABLE ? (?, ? INTEGER USING COMPRESSION rle); INSERT INTO ? SELECT ?, ? FROM (?)",
                            table,
                            Sql.list(
                                    columns,
                                    column -> Sql.of(
                                            "? ? USING COMPRESSION ?",
                                            StoredColumn.of(column, scan).name(),
                                            DuckTypes.of(column.type()),
                                            compression(column.type()))),
                            DecodedCopy.FILE,
                            table,
                            Sql.list(columns, column -> Sql.name(column.name())),
                            RowAddress.FILE,
                            rows));
        } catch (RuntimeException e) {
            workspace.rollback(e);
            throw e;
        }
        workspace.commit();
    }

    /** Left to choose, DuckDB tries every method on every column, which takes several times as long as the rest. */
    private static Sql compression(Type type) {

        return switch (type.typeId()) {
            case STRING -> Sql.of("dict_fsst");
            case INTEGER, LONG, DATE, DECIMAL, TIMESTAMP -> Sql.of("bitpacking");
            default -> Sql.of("uncompressed");
        };
    }

    private TimerTask stopping(Duck duck, Path path, long mostBytes) {
        return new TimerTask() {
            @Override
            public void run() {
                if (cancellation.isRaised() || path.toFile().length() > mostBytes) {
                    duck.cancel();
                }
            }
        };
    }
}
