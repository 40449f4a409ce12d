package dev.growler.executor.worker.read;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;

/** The query that gives a scan's live rows. */
public final class ScanQuery {
    private final Scan scan;
    private final Optional<Set<Integer>> used;
    private final Workspace workspace;

    public ScanQuery(Scan scan, Workspace workspace) {
        this(scan, Optional.empty(), workspace);
    }

    /** Given the ids of some columns, the query may fail if any other is used. */
    ScanQuery(Scan scan, Optional<Set<Integer>> used, Workspace workspace) {
        this.used = used;
        this.scan = scan;
        this.workspace = workspace;
    }

    public Sql all() {
        return of(IntStream.range(0, scan.files().size()).boxed().toList());
    }

    /** The rows of the files with these indexes. */
    public Sql of(List<Integer> files) {
        // Only files that have deletes pay for a join.
        Map<Boolean, List<Integer>> byCleanness = files.stream()
                .collect(Collectors.partitioningBy(file -> task(file).deletes().isEmpty()));
        var branches = new ArrayList<Sql>();
        for (List<Integer> part : byCleanness.values()) {
            if (!part.isEmpty()) {
                branches.add(scan.addressed() ? live(part) : renumbered(part));
            }
        }
        return branches.isEmpty() ? none() : Sql.join(" UNION ALL ", branches);
    }

    /** Where no one sees the files' numbers, they can be DuckDB's own. */
    private Sql renumbered(List<Integer> files) {
        return new ScanQuery(scan.with(files.stream().map(this::task).toList()), used, workspace)
                .live(IntStream.range(0, files.size()).boxed().toList());
    }

    private Sql live(List<Integer> files) {
        var equality = new EqualityDeletes(scan, files, workspace);
        Schema needed = equality.withKeys(
                tracksLineage() ? MetadataColumns.schemaWithRowLineage(scan.schema()) : scan.schema());
        List<Sql> stored = FileGroup.of(
                        files,
                        file -> task(file).file(),
                        needed,
                        used.map(ids -> FileParts.withKeys(
                                ids, files.stream().map(this::task).toList(), scan)),
                        scan,
                        workspace)
                .stream()
                .flatMap(group -> group.inRuns(file -> task(file).file().recordCount()).stream())
                .map(group -> stored(group, equality, scan.addressed() || hasDeletes(files)))
                .toList();
        if (stored.isEmpty()) {
            return none();
        }
        if (!scan.addressed() && !hasDeletes(files)) {
            return Sql.join(" UNION ALL ", stored);
        }
        var joins = new ArrayList<>(equality.joins(Sql.of("stored")));
        PositionDeletes.of(scan, files, workspace)
                .ifPresent(deleted -> joins.add(Sql.of("ANTI JOIN (?) AS deleted USING (?)", deleted, RowAddress.KEY)));
        return Sql.of(
                "SELECT ? FROM (?) AS stored ?",
                Sql.list(names()),
                Sql.join(" UNION ALL ", stored),
                Sql.join(" ", joins));
    }

    private Sql stored(FileGroup<Integer> group, EqualityDeletes equality, boolean numbered) {
        List<DataFile> files =
                group.members().stream().map(file -> task(file).file()).toList();
        Projection projection = group.projection(
                scan,
                field -> ParquetFiles.perFile(
                        files.stream().map(file -> absent(file, field)).toList()));
        NameMapping mapping = scan.nameMapping().orElse(NameMapping.empty());
        var nulls = new JsonNulls(group.paths(), workspace.duck());
        Projection exact = projection.restoring((field, read) -> nulls.restore(scan.schema(), mapping, field, read));
        var columns = new ArrayList<Sql>();
        try {
            for (Types.NestedField column : scan.schema().columns()) {
                // An unused column of a remote file has not been fetched.
                boolean isUsed = used.map(ids -> ids.contains(column.fieldId())).orElse(true);
                columns.add(Sql.of("? AS ?", (isUsed ? exact : projection).column(column), Sql.name(column.name())));
            }
            columns.addAll(equality.columns(projection, files));
        } catch (GrowlerException e) {
            workspace.duck().checkCancelled();
            throw FileGroup.unreadable(scan, files.get(0).location(), e.getMessage(), e);
        }
        if (numbered) {
            columns.add(Sql.of("? AS ?", ParquetFiles.numberPerFile(group.members(), file -> file), RowAddress.FILE));
            columns.add(Sql.of("? AS ?", group.position(), RowAddress.POSITION));
        }
        if (scan.addressed()) {
            columns.add(lineage(
                    projection,
                    MetadataColumns.ROW_ID,
                    RowAddress.ROW_ID,
                    Sql.of("? + ?", ParquetFiles.numberPerFile(files, DataFile::firstRowId), group.position())));
            columns.add(lineage(
                    projection,
                    MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER,
                    RowAddress.SEQUENCE,
                    ParquetFiles.numberPerFile(
                            files, file -> file.firstRowId() == null ? null : file.dataSequenceNumber())));
        }
        return Sql.of("SELECT ? FROM ?", Sql.list(columns), projection.source(group.paths()));
    }

    /** A row has its lineage in its file, or else inherits it from the file's entry in the manifest. */
    private static Sql lineage(Projection projection, Types.NestedField field, Sql name, Sql inherited) {
        return Sql.of(
                "? AS ?",
                projection.has(field) ? Sql.of("coalesce(?, ?)", projection.column(field), inherited) : inherited,
                name);
    }

    /** The value of a field that the file does not hold: its identity partition's, or else its default. */
    private Sql absent(DataFile file, Types.NestedField field) {
        PartitionSpec spec = scan.metadata().spec(file.specId());
        for (int i = 0; i < spec.fields().size(); i++) {
            if (spec.fields().get(i).sourceId() == field.fieldId()
                    && spec.fields().get(i).transform().isIdentity()) {
                return DuckValues.literal(field.type(), file.partition().get(i, Object.class));
            }
        }
        return DuckValues.literal(field.type(), field.initialDefault());
    }

    private Sql none() {
        Stream<Sql> types = Stream.concat(
                scan.schema().columns().stream().map(column -> DuckTypes.of(column.type())),
                RowAddress.columns().stream().filter(column -> scan.addressed()).map(column -> Sql.of("BIGINT")));
        return Sql.of(
                "FROM (SELECT ? WHERE false) AS stored(?)",
                Sql.list(types.map(type -> Sql.of("CAST(NULL AS ?)", type)).toList()),
                Sql.list(names()));
    }

    private List<Sql> names() {
        Stream<Sql> columns = scan.schema().columns().stream().map(column -> Sql.name(column.name()));
        return Stream.concat(columns, scan.addressed() ? RowAddress.columns().stream() : Stream.empty())
                .toList();
    }

    private boolean hasDeletes(List<Integer> files) {
        return files.stream().anyMatch(file -> !task(file).deletes().isEmpty());
    }

    private boolean tracksLineage() {
        return scan.addressed() && scan.metadata().formatVersion() >= 3;
    }

    private FileScanTask task(int file) {
        return scan.files().get(file);
    }
}
