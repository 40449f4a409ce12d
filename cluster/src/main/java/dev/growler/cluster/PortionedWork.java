package dev.growler.cluster;

import dev.growler.catalog.cache.Downloads;
import dev.growler.catalog.cache.FilePart;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.remote.RemoteRead;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.work.LocalWork;
import dev.growler.executor.worker.JobRunner;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.split.IndivisibleQuery;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;

/** Does all in this process. A read whose remote data does not fit on the disk first goes through it in {@link Portions}. */
record PortionedWork(LocalWork local, Workspace workspace, DuckState state, Consumer<String> listener)
        implements DataWork {
    @Override
    public Sql open(Read read) {
        return local.open(rest(read));
    }

    @Override
    public Sql outline(Read read) {
        return local.outline(read);
    }

    @Override
    public void defineView(List<String> name, Sql query) {
        local.defineView(name, query);
    }

    @Override
    public void stage(String table, Read read) {
        local.stage(table, rest(read));
    }

    @Override
    public boolean isAway(String table) {
        return false;
    }

    @Override
    public List<DataFile> append(Read rows, WriteLayout layout, FileIO io) {
        return local.append(rest(rows), layout, io);
    }

    @Override
    public Changed change(Read changes, ChangeTask task) {
        long bytes = oversize(changes);
        if (bytes > 0) {
            throw workspace.downloads().noRoom(bytes, "");
        }
        return local.change(changes, task);
    }

    @Override
    public JobRunner jobRunner() {
        return local.jobRunner();
    }

    @Override
    public List<String> places(Read read, Use use) {
        return List.of();
    }

    /** Runs the portions, if there must be any, and gives what is then left to read. */
    private Read rest(Read read) {
        long bytes = oversize(read);
        try {
            return bytes == 0 ? read : new Portions(state.admit(read), local, workspace, state, listener).run();
        } catch (IndivisibleQuery e) {
            throw workspace.downloads().noRoom(bytes, ", and the statement cannot run in portions, as " + e.reason());
        }
    }

    /** The size of what a read needs of remote files if that cannot fit, and otherwise 0. */
    private long oversize(Read read) {
        Downloads downloads = workspace.downloads();
        long most = read.views().stream()
                .mapToLong(view -> view.source() instanceof Scan scan && RemoteRead.isRemote(scan) ? scan.bytes() : 0)
                .sum();
        if (downloads.fits(most)) {
            return 0;
        }
        List<FilePart> parts = local.partsToFetch(read);
        if (downloads.fits(downloads.lacking(parts))) {
            return 0;
        }
        // The copies that it holds on to may be full of other columns.
        long bytes = downloads.size(parts);
        downloads.release(Portions.locations(parts));
        return downloads.makeRoom(bytes) ? 0 : bytes;
    }
}
