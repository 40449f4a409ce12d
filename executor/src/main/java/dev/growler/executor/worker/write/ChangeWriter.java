package dev.growler.executor.worker.write;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.PositionDeletes;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowLevelOperationMode;
import org.jspecify.annotations.Nullable;

/** Writes a staged relation of {@link Changes}, as merge-on-read or as copy-on-write. */
public final class ChangeWriter {
    private static final Sql CHANGES = Sql.name(Changes.TABLE);

    /** What the changes do to one file or, with no file, what they insert. */
    private record Tally(@Nullable Integer file, long rows, long positions) {}

    private final ChangeTask task;
    private final Scan scan;
    private final Workspace workspace;
    private final Function<Sql, List<DataFile>> rowWriter;

    public ChangeWriter(ChangeTask task, Workspace workspace) {
        this(
                task,
                workspace,
                new DataFileWriter(task.layout().forRewrite(), task.target().io(), workspace)::write);
    }

    /** The function is given the rows to add, as {@link WriteLayout#forRewrite} has them. */
    public ChangeWriter(ChangeTask task, Workspace workspace, Function<Sql, List<DataFile>> rowWriter) {
        this.rowWriter = rowWriter;
        this.task = task;
        this.scan = task.target();
        this.workspace = workspace;
    }

    public FileChanges write() {
        List<Tally> tallies = tally(Sql.of("FROM ?", CHANGES));
        if (tallies.stream().anyMatch(tally -> tally.file() != null && tally.rows() != tally.positions())) {
            throw new GrowlerException(SqlState.CARDINALITY_VIOLATION, task.repeated());
        }
        long rows = tallies.stream().mapToLong(Tally::rows).sum();
        if (rows == 0) {
            return FileChanges.removing(0, List.of());
        }
        return task.mode() == RowLevelOperationMode.MERGE_ON_READ
                ? mergeOnRead(rows, tallies)
                : copyOnWrite(rows, tallies);
    }

    /** A file's new deletes take in its earlier ones, so that it has one delete file, or goes if no row is left. */
    private FileChanges mergeOnRead(long rows, List<Tally> tallies) {

        List<Integer> touched = files(tallies, tally -> true);
        Sql positions = Sql.of("SELECT ? FROM ? WHERE ? IS NOT NULL", RowAddress.KEY, CHANGES, RowAddress.FILE);
        List<Tally> totals = tallies;
        Optional<Sql> earlier = PositionDeletes.of(scan, touched, workspace);
        if (earlier.isPresent()) {
            String table = workspace.newName();
            workspace.stage(table, Sql.of("? UNION ?", positions, earlier.get()));
            positions = Sql.of("FROM ?", Sql.name(table));
            totals = tally(positions);
        }

        List<DataFile> emptied = tasks(files(totals, this::empties)).stream()
                .map(FileScanTask::file)
                .toList();
        // The delete files are stored while the new rows are written.
        try (var writer = new DeleteFileWriter(task.layout(), scan, workspace)) {
            List<DeleteFile> deletes = writer.write(positions, files(totals, tally -> !empties(tally)));
            List<DataFile> added = writeRows(task.newRows().stream().toList());
            return new FileChanges(rows, added, emptied, deletes, FileChanges.ownDeletes(tasks(touched)));
        }
    }

    private FileChanges copyOnWrite(long rows, List<Tally> tallies) {
        var queries = new ArrayList<Sql>();
        List<Integer> surviving = files(tallies, tally -> !empties(tally));
        if (!surviving.isEmpty()) {
            Sql survivors = Sql.of(
                    "FROM (?) AS stored ANTI JOIN (SELECT ? FROM ?) AS changed USING (?)",
                    new ScanQuery(scan, workspace).of(surviving),
                    RowAddress.KEY,
                    CHANGES,
                    RowAddress.KEY);

            queries.add(Sql.of("SELECT ? ?", task.layout().storedColumns(), survivors));
        }
        task.newRows().ifPresent(queries::add);
        FileChanges removal = FileChanges.removing(rows, tasks(files(tallies, tally -> true)));
        return new FileChanges(rows, writeRows(queries), removal.removed(), List.of(), removal.removedDeletes());
    }

    private List<DataFile> writeRows(List<Sql> queries) {
        return queries.isEmpty() ? List.of() : rowWriter.apply(Sql.join(" UNION ALL ", queries));
    }

    private List<Tally> tally(Sql rows) {
        Sql query = Sql.of(
                "SELECT ?, count(*), count(DISTINCT ?) FROM (?) GROUP BY ALL ORDER BY ALL ASC",
                RowAddress.FILE,
                RowAddress.POSITION,
                rows);
        return workspace
                .duck()
                .query(
                        query,
                        row -> new Tally(
                                row.getObject(1) == null ? null : row.getInt(1), row.getLong(2), row.getLong(3)));
    }

    private boolean empties(Tally tally) {
        return tally.positions()
                == scan.files().get(requireNonNull(tally.file())).file().recordCount();
    }

    private static List<Integer> files(List<Tally> tallies, Predicate<Tally> test) {
        return tallies.stream()
                .filter(tally -> tally.file() != null && test.test(tally))
                .map(Tally::file)
                .toList();
    }

    private List<FileScanTask> tasks(List<Integer> files) {
        return files.stream().map(scan.files()::get).toList();
    }
}
