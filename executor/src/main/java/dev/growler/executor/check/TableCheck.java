package dev.growler.executor.check;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.read.SchemaDrift;
import dev.growler.planner.show.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;

/** Checks the snapshot that a table is read at in full, and that the files of its other snapshots exist. */
public final class TableCheck {
    private static final int BATCH_FILES = 1000;
    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

    /** What files must share to be read in one query. */
    private record Kind(FileContent content, int specId, List<Integer> keys) {}

    private final TableVersion table;
    private final Workspace workspace;
    private final Problems problems;
    private final Inventory inventory;
    private final Map<Kind, List<ContentFile<?>>> batches = new LinkedHashMap<>();

    public TableCheck(TableVersion table, Workspace workspace) {
        this.table = table;
        this.workspace = workspace;
        this.problems = new Problems(table.id().toString());
        this.inventory = new Inventory(table, workspace.duck(), problems);
    }

    /** Gives the result's row, or fails with what is wrong. */
    public Report run() {
        SchemaDrift.checkReadable(table);
        Snapshot snapshot = table.snapshot();
        reading(() -> {
            if (snapshot != null) {
                inventory.visit(snapshot, this::add);
            }
            table.metadata().snapshots().stream()
                    .filter(other -> !other.equals(snapshot))
                    .forEach(inventory::visitOther);
            batches.forEach(this::check);
            return null;
        });
        problems.failIfAny();
        return new Report(
                        Report.text("table_name"),
                        Report.text("status"),
                        Report.number("data_files"),
                        Report.number("delete_files"),
                        Report.number("row_count"))
                .add(
                        table.id().toString(),
                        "ok",
                        inventory.dataFiles().size(),
                        inventory.deleteFiles(),
                        reading(this::liveRows));
    }

    /** After an error, DuckDB's transaction is of no more use. */
    private <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (GrowlerException e) {
            problems.add(e);
            throw problems.failure("\nThe check stopped at a file that cannot be read, so there may be more");
        }
    }

    private void add(ContentFile<?> file) {
        if (file.format() == FileFormat.PUFFIN) {
            checkVector((DeleteFile) file);
            return;
        }
        List<Integer> keys = file.content() == FileContent.EQUALITY_DELETES ? file.equalityFieldIds() : List.of();
        var kind = new Kind(file.content(), file.specId(), List.copyOf(keys));
        List<ContentFile<?>> batch = batches.computeIfAbsent(kind, unused -> new ArrayList<>());
        batch.add(file);
        if (batch.size() == BATCH_FILES) {
            batches.remove(kind);
            check(kind, batch);
        }
    }

    private void check(Kind kind, List<ContentFile<?>> files) {
        Scan scan = new Scan(table.id().toString(), columns(kind), table.metadata(), table.io(), List.of(), true)
                .whole(files.stream().map(this::asRows).toList());
        var check = new ContentCheck(scan, workspace, problems);
        if (kind.content() == FileContent.DATA) {
            check.addPartition(table.metadata().spec(kind.specId()));
        }
        Sql rows = check.run();
        if (kind.content() == FileContent.POSITION_DELETES) {
            Sql ranges = Sql.of(
                    "SELECT ?, file_path, min(pos), max(pos) FROM (?) GROUP BY ALL ORDER BY ALL",
                    RowAddress.FILE,
                    rows);
            workspace
                    .duck()
                    .forEach(
                            ranges,
                            row -> checkPositions(
                                    (DeleteFile) files.get(row.getInt(1)),
                                    row.getString(2),
                                    row.getLong(3),
                                    row.getLong(4)));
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

    /** A delete file has rows and metrics too, and is read as if it were a data file. */
    private DataFile asRows(ContentFile<?> file) {
        if (file.content() == FileContent.DATA) {
            return (DataFile) file;
        }
        return DataFiles.builder(table.metadata().spec(file.specId()))
                .withPath(file.location())
                .withFormat(file.format())
                .withPartition(file.partition())
                .withFileSizeInBytes(file.fileSizeInBytes())
                .withMetrics(new Metrics(
                        file.recordCount(),
                        null,
                        file.valueCounts(),
                        file.nullValueCounts(),
                        file.nanValueCounts(),
                        file.lowerBounds(),
                        file.upperBounds()))
                .build();
    }

    /** Iceberg's reader holds the vector against its checksum and its recorded count. */
    private void checkVector(DeleteFile vector) {
        var positions = new LongSummaryStatistics();
        try {
            new BaseDeleteLoader(file -> table.io().newInputFile(file.location()))
                    .loadPositionDeletes(List.of(vector), vector.referencedDataFile())
                    .forEach(positions);
        } catch (RuntimeException e) {
            problems.add(vector.location(), "it cannot be read: " + e.getMessage());
        }
        if (positions.getCount() > 0) {
            checkPositions(vector, vector.referencedDataFile(), positions.getMin(), positions.getMax());
        }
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
        Sql survivors = new ScanQuery(scan.with(requireNonNull(byCleanness.get(false))), workspace).all();
        return Long.parseLong(workspace.duck().value(Sql.of("SELECT count(*) FROM (?)", survivors)))
                + requireNonNull(byCleanness.get(true)).stream()
                        .mapToLong(task -> task.file().recordCount())
                        .sum();
    }
}
