package dev.growler.executor.work;

import dev.growler.catalog.change.RowCounts;
import dev.growler.common.Sql;
import dev.growler.executor.worker.JobRunner;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;

/** Reads and writes one statement's rows: in this process, or on a cluster. */
public interface DataWork {
    /** What some {@link Changes} came to. */
    record Changed(FileChanges files, RowCounts rows) {}

    /** What becomes of a read's rows. */
    enum Use {
        QUERY,
        STAGE,
        APPEND,
        CHANGE
    }

    /** Gives a query for the read's rows that the statement's own DuckDB can run. */
    Sql open(Read read);

    /** Gives a query with the read's columns and plan, which may lack rows. */
    Sql outline(Read read);

    void defineView(List<String> name, Sql query);

    /** Runs a read into a temporary table. */
    void stage(String table, Read read);

    default boolean hasCluster() {
        return false;
    }

    /** Whether a staged table's rows are on a cluster, from where any question about them would fetch them. */
    boolean isAway(String table);

    /** The read gives the layout's columns. */
    List<DataFile> append(Read rows, WriteLayout layout, FileIO io);

    Changed change(Read changes, ChangeTask task);

    JobRunner jobRunner();

    /** Where each part of a read would run, if there is a choice. */
    List<String> places(Read read, Use use);
}
