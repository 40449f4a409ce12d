package dev.growler.executor.statement;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.FileRewrite;
import dev.growler.catalog.change.ManifestRewrite;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.session.StatementCatalog;
import dev.growler.executor.worker.JobRunner;
import dev.growler.executor.worker.write.Compactor;
import dev.growler.executor.worker.write.DeleteCompactor;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.report.Report;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.ScanTaskUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the plans that check a table, or rearrange its files without changing a row. */
final class TableUpkeep {
    /** What was done, in words, and as the statement's rows if it has any. */
    record Outcome(Optional<Sql> report, List<String> notices) {
        static Outcome of(Report report) {
            return new Outcome(Optional.of(report.query()), List.of());
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(TableUpkeep.class);

    private final StatementCatalog edits;
    private final Workspace workspace;
    private final JobRunner jobRunner;

    TableUpkeep(StatementCatalog edits, Workspace workspace, JobRunner jobRunner) {
        this.edits = edits;
        this.workspace = workspace;
        this.jobRunner = jobRunner;
    }

    Outcome compact(Plan.Compact plan) {
        edits.prepare(plan.table().id());
        FileChanges files = new Compactor(plan.task(), jobRunner).write();
        DataFileSet removed = DataFileSet.of(files.removed());
        List<DeleteFile> deletes =
                needless(plan.table(), plan.task().table(), task -> removed.contains(task.file()), plan.sweeps());
        // An equality delete names its partition, and would miss rows that have moved to another layout.
        boolean keepsAge = plan.keepsAge()
                && removed.stream()
                        .allMatch(file ->
                                file.specId() == plan.task().layout().spec().specId());
        stage(plan.table(), keepsAge, new FileChanges(0, files.added(), files.removed(), List.of(), deletes));
        if (!plan.reported()) {
            return new Outcome(
                    Optional.empty(),
                    List.of(notice(removed.size(), files.added().size(), deletes.size())));
        }
        return Outcome.of(new Report(
                        count("rewritten_data_files_count"),
                        count("added_data_files_count"),
                        Report.number("rewritten_bytes_count"),
                        count("failed_data_files_count"),
                        count("removed_delete_files_count"))
                .add(removed.size(), files.added().size(), bytes(files.removed()), 0, deletes.size()));
    }

    Report rewriteDeletes(Plan.RewriteDeletes plan) {
        edits.prepare(plan.table().id());
        List<DeleteFile> added = DeleteCompactor.write(plan.all().with(plan.files()), jobRunner);
        DataFileSet done =
                DataFileSet.of(plan.files().stream().map(FileScanTask::file).toList());
        List<DeleteFile> removed = needless(plan.table(), plan.all(), task -> done.contains(task.file()), true).stream()
                .filter(file -> file.content() == FileContent.POSITION_DELETES)
                .toList();
        stage(plan.table(), false, new FileChanges(0, List.of(), List.of(), added, removed));
        return new Report(
                        count("rewritten_delete_files_count"),
                        count("added_delete_files_count"),
                        Report.number("rewritten_bytes_count"),
                        Report.number("added_bytes_count"))
                .add(removed.size(), added.size(), bytes(removed), bytes(added));
    }

    Report rewriteManifests(Plan.RewriteManifests plan) {
        TableIdentifier table = plan.table().id();
        if (!edits.label().branch().equals(SnapshotRef.MAIN_BRANCH)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "rewrite_manifests works only on the main branch. RESET branch first");
        }
        edits.prepare(table);
        Map<String, String> summary = Map.of();
        if (plan.ranges().isPresent()) {
            edits.apply(new CatalogEdit.ChangeTable(
                    table, new ManifestRewrite(plan.specId(), plan.ranges().get(), edits.label())));
            summary = requireNonNull(edits.load(table).snapshot()).summary();
        }
        return new Report(count("rewritten_manifests_count"), count("added_manifests_count"))
                .add(
                        PropertyUtil.propertyAsInt(summary, SnapshotSummary.REPLACED_MANIFESTS_COUNT, 0),
                        PropertyUtil.propertyAsInt(summary, SnapshotSummary.CREATED_MANIFESTS_COUNT, 0));
    }

    /**
     * The delete files that apply to no data file but those that are done with.
     *
     * @param sweeps whether to include those that applied to none before
     */
    private List<DeleteFile> needless(TableVersion table, Scan all, Predicate<FileScanTask> isDone, boolean sweeps) {
        DeleteFileSet deletes = DeleteFileSet.create();
        all.files().stream().filter(isDone).forEach(task -> deletes.addAll(task.deletes()));
        Snapshot snapshot = table.snapshot();
        if (sweeps && snapshot != null) {
            for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
                workspace.duck().checkCancelled();
                deletes.addAll(TableFiles.deleteFiles(manifest, table.metadata(), table.io()));
            }
        }
        all.files().stream()
                .filter(isDone.negate())
                .forEach(task -> task.deletes().forEach(deletes::remove));
        return List.copyOf(deletes);
    }

    private void stage(TableVersion table, boolean keepsAge, FileChanges files) {
        if (!files.removed().isEmpty() || !files.removedDeletes().isEmpty()) {
            var rewrite = new FileRewrite(
                    requireNonNull(table.snapshot()),
                    keepsAge,
                    files.added(),
                    files.removed(),
                    files.addedDeletes(),
                    files.removedDeletes(),
                    edits.label());
            edits.apply(new CatalogEdit.ChangeTable(table.id(), rewrite));
            LOG.info(
                    "Rewrote {} data files and {} delete files of {}",
                    files.removed().size(),
                    files.removedDeletes().size(),
                    table.id());
        }
    }

    private static String notice(int removed, int added, int deletes) {
        String rewritten = "Rewrote %s into %d".formatted(Words.count(removed, "file"), added);
        if (deletes == 0) {
            return removed == 0 ? "No file needs rewriting" : rewritten;
        }
        return (removed == 0 ? "Removed " : rewritten + ", and removed ") + Words.count(deletes, "delete file");
    }

    /** Spark counts files in an INTEGER. */
    private static Report.Column count(String name) {
        return new Report.Column(name, Types.IntegerType.get());
    }

    private static long bytes(List<? extends ContentFile<?>> files) {
        return files.stream().mapToLong(ScanTaskUtil::contentSizeInBytes).sum();
    }
}
