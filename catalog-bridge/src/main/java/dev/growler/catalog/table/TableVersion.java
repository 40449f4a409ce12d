package dev.growler.catalog.table;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.RemoteFailures;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * One unchanging state of a table, and the storage that holds its files.
 *
 * @param snapshot the rows to read; null if there are none yet
 * @param schema the columns to read them with
 * @param serverPlans present if the catalog demands to plan its scans
 * @param caches where what is learnt about its manifests is kept
 */
public record TableVersion(
        TableIdentifier id,
        TableMetadata metadata,
        FileIO io,
        @Nullable Snapshot snapshot,
        Schema schema,
        Optional<ServerPlans> serverPlans,
        Caches caches) {
    public TableVersion(TableIdentifier id, TableMetadata metadata, FileIO io) {
        this(id, metadata, io, metadata.currentSnapshot(), metadata.schema(), Optional.empty(), new Caches());
    }

    public TableVersion in(Caches engineCaches, Optional<ServerPlans> plans) {
        return new TableVersion(id, metadata, io, snapshot, schema, plans, engineCaches);
    }

    /** Comes before any use of its files that does not follow the catalog's own plan. */
    public void checkFilesVisible() {
        serverPlans.ifPresent(plans -> plans.checkHidesNothing(snapshot));
    }

    /**
     * Reads another table's manifests, to learn whose files it uses. If its storage is closed to this user and it has adopted
     * nothing, it is passed over, like a table of a catalog that the connection does not know.
     */
    public void unlessWithheld(Runnable reading) {
        try {
            reading.run();
        } catch (RuntimeException e) {
            if (!RemoteFailures.isForbidden(e) || AdoptedFiles.exist(metadata)) {
                throw e;
            }
        }
    }

    /** The table as it was at a snapshot, with the columns that it had then. */
    public TableVersion at(Snapshot past) {
        Schema then = past.schemaId() == null ? null : metadata.schemasById().get(past.schemaId());
        return new TableVersion(
                id, metadata, io, past, requireNonNullElse(then, metadata.schema()), serverPlans, caches);
    }

    /** The same rows under other columns. */
    public TableVersion withSchema(Schema other) {
        return new TableVersion(id, metadata, io, snapshot, other, serverPlans, caches);
    }

    /** Other rows under the same columns, as on a branch. */
    public TableVersion withSnapshot(@Nullable Snapshot other) {
        return new TableVersion(id, metadata, io, other, schema, serverPlans, caches);
    }

    /** The rows of each branch, under the same columns. */
    public List<TableVersion> branches() {
        return metadata.refs().values().stream()
                .filter(SnapshotRef::isBranch)
                .map(ref -> withSnapshot(metadata.snapshot(ref.snapshotId())))
                .toList();
    }

    /** The same rows under metadata that has other columns. */
    public TableVersion under(TableMetadata changed) {
        return new TableVersion(id, changed, io, snapshot, changed.schema(), serverPlans, caches);
    }

    /** A read-only table for Iceberg's scan planning. Its current snapshot is this version's, and its schema the latest. */
    public Table table() {
        TableMetadata shown = metadata;
        if (!Objects.equals(snapshot, metadata.currentSnapshot())) {
            TableMetadata.Builder moved = TableMetadata.buildFrom(metadata);
            shown = (snapshot == null
                            ? moved.removeRef(SnapshotRef.MAIN_BRANCH)
                            : moved.setBranchSnapshot(snapshot.snapshotId(), SnapshotRef.MAIN_BRANCH))
                    .build();
        }
        return asTable(shown);
    }

    /** Likewise, but with the history as it really is, whichever snapshot this version reads. */
    public Table history() {
        return asTable(metadata);
    }

    private Table asTable(TableMetadata shown) {
        // Iceberg's metadata tables want the name of a metadata file, which staged metadata has not got yet.
        TableMetadata named = shown.metadataFileLocation() != null
                ? shown
                : TableMetadata.buildFrom(shown)
                        .discardChanges()
                        .withMetadataLocation(shown.location() + "/metadata/uncommitted.metadata.json")
                        .build();
        return new BaseTable(new StaticTableOperations(named, io), id.toString(), report -> {});
    }
}
