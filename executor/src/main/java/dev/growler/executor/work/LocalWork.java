package dev.growler.executor.work;

import dev.growler.catalog.cache.FilePart;
import dev.growler.catalog.change.RowCounts;
import dev.growler.common.Sql;
import dev.growler.executor.confine.Confinement;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.remote.RemoteRead;
import dev.growler.executor.worker.JobRunner;
import dev.growler.executor.worker.read.SourceQuery;
import dev.growler.executor.worker.write.ChangeWriter;
import dev.growler.executor.worker.write.DataFileWriter;
import dev.growler.parser.ast.Use;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Source;
import dev.growler.planner.plan.WriteLayout;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;

/** Does all in the statement's own DuckDB transaction. */
public final class LocalWork implements DataWork {
    private final Workspace workspace;
    private final DuckState state;
    private final Confinement confinement;
    private final ParquetGuard parquet;
    private final TextFileGuard textFiles;
    private final boolean sparing;
    private final IdentityHashMap<Source, Sql> queries = new IdentityHashMap<>();

    /** If it is sparing, it fetches of remote files only the columns that a query uses. */
    public LocalWork(Workspace workspace, DuckState state, Confinement confinement, boolean sparing) {
        this.workspace = workspace;
        this.state = state;
        this.confinement = confinement;
        this.parquet = new ParquetGuard(workspace.duck(), state.definitions());
        this.textFiles = new TextFileGuard(workspace.duck(), state.definitions());
        this.sparing = sparing;
    }

    @Override
    public Sql open(Read read) {
        check(read);
        Optional<List<Set<Integer>>> used = columnsToFetch(read);
        var remote = new RemoteRead(read, used, workspace, state);
        workspace.downloads().fetch(remote.parts());
        Sql query = define(remote.read(), used);
        checkFiles(query);
        return query;
    }

    @Override
    public Sql outline(Read read) {
        check(read);
        // Without a plan, its columns may depend on its rows, as those of a PIVOT do.
        boolean needsOnlyFooters = read.views().stream()
                        .anyMatch(view -> RemoteRead.isRemote(
                                view.source() instanceof Source.Counted counted ? counted.scan() : view.source()))
                && UsedColumns.of(read, workspace, state).isPresent();
        return needsOnlyFooters
                ? define(
                        RemoteRead.withoutRows(read),
                        Optional.of(Collections.nCopies(read.views().size(), Set.of())))
                : define(read, Optional.empty());
    }

    /** What a read needs of remote files. Like {@link #open}, it redefines the read's views. */
    public List<FilePart> partsToFetch(Read read) {
        check(read);
        return new RemoteRead(read, columnsToFetch(read), workspace, state).parts();
    }

    private void check(Read read) {
        confinement.check(read.query());
        workspace.expect(read.query(), state);
    }

    private void checkFiles(Sql query) {
        parquet.check(query);
        textFiles.check(query);
    }

    /** Makes the read's views stand for their scans. */
    private Sql define(Read read, Optional<List<Set<Integer>>> used) {
        for (int i = 0; i < read.views().size(); i++) {
            Read.View view = read.views().get(i);
            Sql query = used.isPresent() && RemoteRead.isRemote(view.source())
                    ? SourceQuery.of(view.source(), Optional.of(used.get().get(i)), workspace)
                    : queries.computeIfAbsent(
                            view.source(), source -> SourceQuery.of(source, Optional.empty(), workspace));
            workspace.defineView(
                    view.name(),
                    view.bounds()
                            .map(bounds -> Sql.of("FROM (?) WHERE ?", query, bounds))
                            .orElse(query));
        }
        return state.admit(read.query());
    }

    /** As {@link UsedColumns#of}, but empty unless that spares a download. */
    public Optional<List<Set<Integer>>> columnsToFetch(Read read) {
        boolean isRemote = read.views().stream().anyMatch(view -> RemoteRead.isRemote(view.source()));
        return sparing && isRemote ? UsedColumns.of(read, workspace, state) : Optional.empty();
    }

    @Override
    public void defineView(List<String> name, Sql query) {
        confinement.check(query);
        checkFiles(query);
        workspace.expect(query, state);
        workspace.defineView(name, state.admit(query));
    }

    @Override
    public void stage(String table, Read read) {
        workspace.stage(table, open(read));
    }

    @Override
    public boolean isAway(String table) {
        return false;
    }

    @Override
    public List<DataFile> append(Read rows, WriteLayout layout, FileIO io) {
        return new DataFileWriter(layout, io, workspace).write(open(rows));
    }

    @Override
    public Changed change(Read changes, ChangeTask task) {
        stage(Changes.TABLE, changes);
        return new Changed(new ChangeWriter(task, workspace).write(), countChanges(workspace.duck()));
    }

    /** Of the staged {@link Changes}. */
    public static RowCounts countChanges(Duck duck) {
        Sql query = Sql.of(
                "SELECT count(*) - count(?), count(?) FILTER (?), count(*) FILTER (NOT ?) FROM ?",
                RowAddress.FILE,
                RowAddress.FILE,
                Changes.ADDS,
                Changes.ADDS,
                Sql.name(Changes.TABLE));
        return duck.query(query, row -> new RowCounts(row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0);
    }

    @Override
    public JobRunner jobRunner() {
        return new JobRunner.Alone(workspace);
    }

    @Override
    public List<String> places(Read read, Use use) {
        return List.of();
    }
}
