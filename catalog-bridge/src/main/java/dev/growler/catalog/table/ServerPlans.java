package dev.growler.catalog.table;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The scans of a table whose catalog demands to plan them. It may do so to hide rows or values, and then answers with other
 * files than the table's own. Queries follow its plans. Whatever else reads the table's files must first see that it hides none.
 */
public final class ServerPlans {
    /** The files to read, and the storage with the credentials that came with them. */
    public record Answer(List<FileScanTask> files, FileIO io) {}

    private final TableIdentifier id;
    private final Table table;
    private final TableMetadata metadata;
    private final UnaryOperator<FileIO> hold;
    private final Set<Long> unfiltered = new HashSet<>();

    /** Takes the table as Iceberg's REST client has just loaded it. */
    public ServerPlans(TableIdentifier id, Table table, UnaryOperator<FileIO> hold) {
        this.id = id;
        this.table = table;
        this.metadata = ((HasTableOperations) table).operations().current();
        this.hold = hold;
    }

    /** Empty for a snapshot of the open transaction, which the catalog does not know. The filter is in the given columns. */
    public Optional<Answer> plan(Snapshot snapshot, Expression filter, Schema columns) {
        if (metadata.snapshot(snapshot.snapshotId()) == null) {
            return Optional.empty();
        }
        boolean hasSameNames = Objects.equals(snapshot.schemaId(), metadata.currentSchemaId())
                && metadata.schema().sameSchema(columns);
        TableScan scan = table.newScan()
                .useSnapshot(snapshot.snapshotId())
                .filter(hasSameNames ? filter : Expressions.alwaysTrue());
        return Optional.of(new Answer(files(scan), hold.apply(scan.fileIO().get())));
    }

    /** Refuses unless the catalog's plan of a snapshot is just the table's own files. */
    void checkHidesNothing(@Nullable Snapshot wanted) {
        Snapshot snapshot =
                wanted == null || metadata.snapshot(wanted.snapshotId()) == null ? metadata.currentSnapshot() : wanted;
        if (snapshot == null || unfiltered.contains(snapshot.snapshotId())) {
            return;
        }
        Set<List<String>> planned = locations(table, snapshot);
        Table own =
                new BaseTable(new StaticTableOperations(metadata, hold.apply(table.io())), id.toString(), report -> {});
        if (!planned.equals(locations(own, snapshot))) {
            throw new GrowlerException(
                    SqlState.NOT_PERMITTED,
                    "The catalog shows this user other files than table %s has, so it can only be queried and appended to"
                            .formatted(id));
        }
        unfiltered.add(snapshot.snapshotId());
    }

    /** Each data file with its delete files. */
    private static Set<List<String>> locations(Table table, Snapshot snapshot) {
        return files(table.newScan().useSnapshot(snapshot.snapshotId())).stream()
                .map(task -> Stream.concat(
                                Stream.of(task.file().location()),
                                task.deletes().stream()
                                        .map(DeleteFile::location)
                                        .sorted())
                        .toList())
                .collect(Collectors.toSet());
    }

    private static List<FileScanTask> files(TableScan scan) {
        var files = new ArrayList<FileScanTask>();
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            tasks.forEach(files::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }
}
