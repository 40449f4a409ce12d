package dev.growler.executor.check;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.JobRunner;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.RuleAudit;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.read.SchemaDrift;
import dev.growler.planner.report.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.ScanTaskUtil;

/** Checks the snapshot that a table is read at in full, with the table's constraints, and that the files of its other snapshots exist. */
public final class TableCheck {
    private static final int BATCH_FILES = 1000;
    /** The files whose entries are held at once. */
    private static final int WAVE_FILES = 50_000;

    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

    /** What files must share to be read in one query. */
    private record Kind(FileContent content, int specId, List<Integer> keys, boolean vectors) {}

    private final TableVersion table;
    private final JobRunner jobRunner;
    private final Problems problems;
    private final Inventory inventory;
    private final Map<Kind, List<ContentFile<?>>> wave = new LinkedHashMap<>();

    public TableCheck(TableVersion table, Duck duck, JobRunner jobRunner) {
        this.table = table;
        this.jobRunner = jobRunner;
        this.problems = new Problems(table.id().toString());
        this.inventory = new Inventory(table, duck, problems);
    }

    public static Report emptyReport() {
        return new Report(
                Report.text("table_name"),
                Report.text("status"),
                Report.number("data_files"),
                Report.number("delete_files"),
                Report.number("row_count"));
    }

    /** Gives the result's row, or fails with what is wrong: first with the files, and then with the rows. */
    public static Report run(TableVersion table, Duck duck, JobRunner jobRunner, Lookup lookup) {
        Report report = new TableCheck(table, duck, jobRunner).checkFiles();
        List<RuleAudit.Finding> findings =
                RuleAudit.of(table, lookup).all(table.id().name());
        if (!findings.isEmpty()) {
            throw new GrowlerException(
                    findings.get(0).state(),
                    findings.stream()
                            .map(finding -> "\n  " + finding.text())
                            .collect(Collectors.joining(
                                    "", "Table " + table.id() + " has rows that break its rules:", "")));
        }
        return report;
    }

    /** Gives the result's row, or fails with what is wrong with the files. */
    public Report checkFiles() {
        SchemaDrift.checkReadable(table);
        Snapshot snapshot = table.snapshot();
        reading(() -> {
            if (snapshot != null) {
                inventory.visit(snapshot, this::add);
            }
            table.metadata().snapshots().stream()
                    .filter(other -> !other.equals(snapshot))
                    .forEach(inventory::visitOther);
            checkWave();
            return null;
        });
        problems.failIfAny();
        return emptyReport()
                .add(
                        table.id().toString(),
                        "ok",
                        inventory.dataFiles().size(),
                        inventory.deleteFiles(),
                        reading(this::liveRows));
    }

    private <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (GrowlerException e) {
            throw problems.stoppedBy(e);
        }
    }

    private void add(ContentFile<?> file) {
        List<Integer> keys = file.content() == FileContent.EQUALITY_DELETES ? file.equalityFieldIds() : List.of();
        var kind = new Kind(file.content(), file.specId(), List.copyOf(keys), file.format() == FileFormat.PUFFIN);
        wave.computeIfAbsent(kind, unused -> new ArrayList<>()).add(file);
        if (wave.values().stream().mapToInt(List::size).sum() == WAVE_FILES) {
            checkWave();
        }
    }

    private void checkWave() {
        var batches = new ArrayList<FileBatch>();
        wave.forEach((kind, files) -> {
            var scan = new Scan(table.id().toString(), columns(kind), table.metadata(), table.io(), List.of(), true);
            JobRunner.runs(files, ScanTaskUtil::contentSizeInBytes, jobRunner.share(), BATCH_FILES)
                    .forEach(run -> batches.add(new FileBatch(scan, run)));
        });
        wave.clear();
        for (FileBatch.Verdict verdict : jobRunner.each(
                "Check files",
                batches,
                batches.stream().mapToLong(FileBatch::bytes).sum(),
                FileBatch::check)) {
            problems.addAll(verdict.problems());
            verdict.deleted()
                    .forEach(found ->
                            checkPositions(found.deletes(), found.dataFile(), found.least(), found.greatest()));
        }
    }

    /** The keys of equality deletes may have been dropped since. */
    private Schema columns(Kind kind) {
        return switch (kind.content()) {
            case POSITION_DELETES -> POSITIONS;
            case EQUALITY_DELETES ->
                table.metadata().schemas().stream()
                        .filter(schema -> kind.keys().stream().allMatch(key -> schema.findField(key) != null))
                        .max(Comparator.comparing(Schema::schemaId))
                        .map(schema -> TypeUtil.select(schema, Set.copyOf(kind.keys())))
                        .orElseThrow(() -> new GrowlerException(
                                SqlState.IO_ERROR,
                                "there are equality deletes on the fields %s, which no schema has"
                                        .formatted(kind.keys())));
            default -> table.schema();
        };
    }

    /** Deletes of a data file that has left the table do no harm. */
    private void checkPositions(DeleteFile deletes, String dataFile, long least, long greatest) {
        Long rows = inventory.dataFiles().get(dataFile);
        if (deletes.referencedDataFile() != null
                && !deletes.referencedDataFile().equals(dataFile)) {
            problems.add(
                    deletes.location(),
                    "it deletes rows of %s, but is on record for %s".formatted(dataFile, deletes.referencedDataFile()));
        } else if (rows != null && (least < 0 || greatest >= rows)) {
            problems.add(
                    deletes.location(),
                    "it deletes position %d of %s, which has %d rows"
                            .formatted(least < 0 ? least : greatest, dataFile, rows));
        }
    }

    private long liveRows() {
        Scan scan = ScanPlanner.plan(table, Expressions.alwaysTrue(), false);
        Map<Boolean, List<FileScanTask>> byCleanness = scan.files().stream()
                .collect(Collectors.partitioningBy(task -> task.deletes().isEmpty()));
        Scan thinned = scan.with(requireNonNull(byCleanness.get(false)));
        List<Scan> batches =
                JobRunner.runs(thinned.files(), FileScanTask::length, jobRunner.share(), BATCH_FILES).stream()
                        .map(scan::with)
                        .toList();
        return jobRunner.each("Count rows", batches, thinned.bytes(), TableCheck::count).stream()
                        .mapToLong(rows -> rows)
                        .sum()
                + requireNonNull(byCleanness.get(true)).stream()
                        .mapToLong(task -> task.file().recordCount())
                        .sum();
    }

    private static long count(Scan scan, Workspace workspace) {
        return Long.parseLong(
                workspace.duck().value(Sql.of("SELECT count(*) FROM (?)", new ScanQuery(scan, workspace).all())));
    }
}
