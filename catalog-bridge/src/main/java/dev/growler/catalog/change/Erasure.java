package dev.growler.catalog.change;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecord;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.StagedOperations;
import dev.growler.catalog.table.TableVersion;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.JsonUtil;

/**
 * Gives branches and tags new snapshots that name none of their removed files, and gives up every other snapshot.
 *
 * <p>A manifest keeps an entry, with bounds and partition values, for each file that its snapshot removed. So each new snapshot
 * takes three steps: the change itself, a rewrite of all manifests, and an empty change that drops the emptied ones. The first
 * two stay in memory.
 */
public record Erasure(List<Head> heads) implements TableChange {
    /** A snapshot that branches or tags point at, and the data files that take the place of some of its own. */
    public record Head(Snapshot snapshot, List<DataFile> added, List<DataFile> removed, SnapshotLabel label) {}

    /** Whether the snapshot names files or keys besides those of its live rows. */
    public static boolean hasRemains(TableVersion head) {
        return remembersKeys(head)
                || requireNonNull(head.snapshot()).allManifests(head.io()).stream()
                        .anyMatch(manifest ->
                                manifest.content() == ManifestContent.DELETES || manifest.hasDeletedFiles());
    }

    /** Whether its load record lists keys, as a load with {@code dedup_sort} does for those that it has deleted. */
    public static boolean remembersKeys(TableVersion head) {
        return LoadRecords.ifKept(head)
                .filter(record -> !record.runs().isEmpty())
                .isPresent();
    }

    @Override
    public void applyTo(Table table, TableOperations operations) {
        TableMetadata base = operations.current();
        var files = new HeldFiles(operations.io());
        var scratch = new StagedOperations(base, files);
        TableMetadata.Builder erased = TableMetadata.buildFrom(base);
        var kept = new HashSet<Long>();
        base.refs().values().forEach(ref -> kept.add(ref.snapshotId()));
        for (Head head : heads) {
            Snapshot fresh = rebuild(head, scratch);
            files.store(fresh.manifestListLocation());
            fresh.allManifests(files).forEach(manifest -> files.store(manifest.path()));
            erased.addSnapshot(fresh);
            base.refs().forEach((name, ref) -> {
                if (ref.snapshotId() == head.snapshot().snapshotId()) {
                    erased.setRef(
                            name,
                            SnapshotRef.builderFrom(ref, fresh.snapshotId()).build());
                }
            });
            kept.remove(head.snapshot().snapshotId());
        }
        // The steps may have written load records.
        var gone = new HashSet<>(base.properties().keySet());
        gone.removeAll(scratch.current().properties().keySet());
        erased.removeProperties(gone).setProperties(scratch.current().properties());
        erased.removeSnapshots(base.snapshots().stream()
                .map(Snapshot::snapshotId)
                .filter(id -> !kept.contains(id))
                .toList());
        operations.commit(base, LoadRecords.pruned(withoutLostDefaults(erased.build())));
    }

    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return false;
    }

    /** The default of a column that has been dropped is its value in the earlier rows. */
    private static TableMetadata withoutLostDefaults(TableMetadata table) {
        Set<Integer> unused = table.schemas().stream()
                .filter(schema -> table.snapshots().stream()
                        .noneMatch(snapshot -> Objects.equals(snapshot.schemaId(), schema.schemaId())))
                .filter(schema -> TypeUtil.indexById(schema.asStruct()).values().stream()
                        .anyMatch(field -> table.schema().findField(field.fieldId()) == null
                                && (field.initialDefaultLiteral() != null || field.writeDefaultLiteral() != null)))
                .map(Schema::schemaId)
                .collect(Collectors.toSet());
        TableMetadata.Builder kept = TableMetadata.buildFrom(table);
        if (!unused.isEmpty()) {
            new MetadataUpdate.RemoveSchemas(unused).applyTo(kept);
        }
        return kept.build();
    }

    private static Snapshot rebuild(Head head, StagedOperations scratch) {
        TableMetadata start = scratch.current();
        scratch.commit(
                start,
                TableMetadata.buildFrom(start)
                        .setBranchSnapshot(head.snapshot().snapshotId(), SnapshotRef.MAIN_BRANCH)
                        .build());
        var id = TableIdentifier.of("erased");
        Table table = scratch.asTable(id);
        SnapshotLabel label = head.label();

        OverwriteFiles change =
                table.newOverwrite().deleteFiles(DataFileSet.of(head.removed()), deleteFiles(head.snapshot(), scratch));
        head.added().forEach(change::addFile);
        label.commit(change, table);

        RewriteManifests rewrite = SmallManifests.start(scratch, SnapshotRef.MAIN_BRANCH, table::rewriteManifests)
                .clusterBy(file -> 0);
        label.describe(rewrite, table);
        rewrite.commit();

        LoadNote withoutKeys = LoadRecords.ifKept(new TableVersion(id, scratch.current(), scratch.io()))
                .filter(record -> !record.runs().isEmpty())
                .map(record -> new LoadNote(
                        record, new LoadRecord(record.files(), record.loadIds(), record.positions()), true))
                .orElse(LoadNote.NONE);
        label.with(withoutKeys).commit(SmallManifests.start(scratch, SnapshotRef.MAIN_BRANCH, table::newDelete), table);
        return asOneStep(head.snapshot(), start, scratch.current());
    }

    /** The last step's snapshot, as the child of the first one's parent, and with the row ids of all three. */
    private static Snapshot asOneStep(Snapshot parent, TableMetadata start, TableMetadata end) {
        var json = (ObjectNode) JsonUtil.parse(SnapshotParser.toJson(end.currentSnapshot()), node -> node);
        json.put("parent-snapshot-id", parent.snapshotId());
        if (json.has("first-row-id")) {
            json.put("first-row-id", start.nextRowId()).put("added-rows", end.nextRowId() - start.nextRowId());
        }
        return SnapshotParser.fromJson(json.toString());
    }

    private static DeleteFileSet deleteFiles(Snapshot snapshot, TableOperations table) {
        DeleteFileSet deletes = DeleteFileSet.create();
        for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
            deletes.addAll(TableFiles.deleteFiles(manifest, table.current(), table.io()));
        }
        return deletes;
    }
}
