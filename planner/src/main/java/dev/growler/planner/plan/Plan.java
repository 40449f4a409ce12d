package dev.growler.planner.plan;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.FileRewrite;
import dev.growler.catalog.change.ManifestRewrite;
import dev.growler.catalog.change.RowChange;
import dev.growler.catalog.open.CatalogTarget;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Refresh;
import dev.growler.planner.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.catalog.TableIdentifier;

/** What running a statement comes to. */
public sealed interface Plan {
    <R> R accept(Visitor<R> visitor);

    /** One method for each kind of plan, so that the compiler finds a kind that is not run. */
    interface Visitor<R> extends WriteVisitor<R> {
        R visit(Select plan);

        R visit(Command plan);

        R visit(Export plan);

        R visit(Configure plan);

        R visit(Attach plan);

        R visit(Detach plan);

        R visit(Edit plan);

        R visit(Truncate plan);

        R visit(Reported plan);

        R visit(Assertion plan);

        R visit(Publish plan);

        R visit(Compact plan);

        R visit(RewriteDeletes plan);

        R visit(RewriteManifests plan);

        R visit(Check plan);

        R visit(Staged plan);

        R visit(Steps plan);

        R visit(Returning plan);

        R visit(OnBranch plan);

        R visit(Import plan);

        R visit(Refresh plan);
    }

    /** The methods for the kinds of {@link Write}. */
    interface WriteVisitor<R> extends RemovalVisitor<R> {
        R visit(Append plan);

        R visit(Overwrite plan);
    }

    /** The methods for the kinds of {@link Removal}. */
    interface RemovalVisitor<R> {
        R visit(Change plan);

        R visit(Clear plan);

        R visit(ClearPartitions plan);
    }

    /** A query, whose rows go to the user. */
    record Select(Read read) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A statement of DuckDB's own, which may read tables but changes only the connection or plain files. */
    record Command(Read read) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * A COPY to an object store. DuckDB writes a local file or folder, which is then uploaded.
     *
     * @param joinsOthers whether a folder may be written where there are objects already
     */
    record Export(Command copy, Path local, String address, boolean joinsOthers) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Configure(Settings settings) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Attach(String name, CatalogTarget target, boolean readOnly) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Detach(String name) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Edits that need no data work. */
    record Edit(List<CatalogEdit> edits, List<String> notices) implements Plan {
        public static Edit of(CatalogEdit... edits) {
            return new Edit(List.of(edits), List.of());
        }

        public static Edit skipped(String notice) {
            return new Edit(List.of(), List.of(notice));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A plan that changes one table's rows. */
    sealed interface Write extends Plan {
        <R> R accept(WriteVisitor<R> visitor);

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return accept((WriteVisitor<R>) visitor);
        }
    }

    /**
     * New rows, with the layout's columns in order.
     *
     * @param first the edits that create or replace the table, if the statement does
     */
    record Append(List<CatalogEdit> first, TableIdentifier table, WriteLayout layout, Read rows) implements Write {
        @Override
        public <R> R accept(WriteVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** New rows in the place of old ones, in one snapshot. */
    record Overwrite(Append rows, Removal removal) implements Write {
        @Override
        public <R> R accept(WriteVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A plan that takes stored rows out, and so depends on what it has read. */
    sealed interface Removal extends Write {
        TableIdentifier table();

        RowChange.Basis basis();

        <R> R accept(RemovalVisitor<R> visitor);

        @Override
        default <R> R accept(WriteVisitor<R> visitor) {
            return accept((RemovalVisitor<R>) visitor);
        }
    }

    /** Changes to single rows: every UPDATE, DELETE and MERGE. The read gives the {@link Changes}. */
    record Change(TableIdentifier table, RowChange.Basis basis, Read changes, ChangeTask task) implements Removal {
        public Change paired(Optional<Pairing> how) {
            return new Change(table, basis, changes.paired(how), task);
        }

        @Override
        public <R> R accept(RemovalVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Removes whole files without reading their rows; the query counts the rows that go with them. */
    record Clear(TableIdentifier table, RowChange.Basis basis, Scan target, Read count) implements Removal {
        @Override
        public <R> R accept(RemovalVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Removes the rows of the partitions that an overwrite writes to, whichever layout their files have. */
    record ClearPartitions(TableIdentifier table, RowChange.Basis basis, ChangeTask task) implements Removal {
        @Override
        public <R> R accept(RemovalVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Runs a write, and then gives the rows of a query that was planned before it. */
    record Returning(Write write, Read rows) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A plan whose writes go to a branch that its statement names. */
    record OnBranch(String branch, Plan plan) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** An edit that gives a table files which the statement has not written, and which must yet obey the table's rules. */
    record Import(Edit edit, TableIdentifier table, List<DataFile> files) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A plan whose rest can be made only once its first part has run. Its count is that of the rest. */
    record Steps(Plan first, Supplier<Plan> rest) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * The write that brings a materialized view up to date. It makes a snapshot even if no row changes.
     *
     * @param first the edits that widen the table's columns
     * @param record what the snapshot's summary is to say of the sources
     */
    record Refresh(
            TableIdentifier view, List<TableIdentifier> sources, List<CatalogEdit> first, Write write, String record)
            implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** TRUNCATE, which also forgets what has been loaded. */
    record Truncate(Clear rows) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Runs a plan, and then gives the rows of a query that reads no table. */
    record Reported(Plan plan, Sql report) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Fails, or else only warns, unless the read gives true or, if it is of emptiness, no row. */
    record Assertion(Read read, boolean ofEmptiness, String message, boolean warns) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Edits that move main, which a connection on a branch may otherwise not do. */
    record Publish(Edit edit, String branch, List<TableIdentifier> tables) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * Writes the live rows of some files anew.
     *
     * @param keepsAge as in {@link FileRewrite}
     * @param sweeps whether delete files go too that already apply to no data file
     * @param reported whether it gives Spark's row of counts, or only a notice
     */
    record Compact(TableVersion table, CompactionTask task, boolean keepsAge, boolean sweeps, boolean reported)
            implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Gathers the position deletes of some of all the data files. */
    record RewriteDeletes(TableVersion table, Scan all, List<FileScanTask> files) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The ranges are those of {@link ManifestRewrite}; empty if there is nothing to do. */
    record RewriteManifests(TableVersion table, int specId, Optional<Map<StructLike, Integer>> ranges) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Check(TableVersion table) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A query to run once, into a temporary table. For a plan that will not run, the table only gets its columns. */
    record Stage(String table, Read rows, boolean columnsOnly) {}

    /** A plan whose rest can be made only once a temporary table exists, as that table's rows choose the files to read. */
    record Staged(Stage stage, Supplier<Plan> rest) implements Plan {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }
}
