package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.MetadataSwap;
import dev.growler.catalog.table.LooseTables;
import dev.growler.common.Backoff;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.util.JsonUtil;

/**
 * Puts back the tags and branches that an expiry has removed unawares. A commit to a REST catalog cannot require that no
 * ref is new, and the server removes a snapshot together with any ref that has just been made on it.
 */
final class LostRefs {
    private final CatalogStore store;
    private final TableIdentifier table;
    private final TableMetadata base;
    private final Set<Long> expired;

    /** Takes the table as the committed transaction found it, and as it meant to leave it. */
    LostRefs(CatalogStore store, TableIdentifier table, TableMetadata base, TableMetadata meant) {
        this.store = store;
        this.table = table;
        this.base = base;
        this.expired = base.snapshots().stream()
                .map(Snapshot::snapshotId)
                .filter(id -> meant.snapshot(id) == null)
                .collect(Collectors.toSet());
    }

    /** Gives a notice if there were any. After a failure, no file of the table may be deleted. */
    Optional<String> restore() {
        if (expired.isEmpty()) {
            return Optional.empty();
        }
        String doubt = "It cannot be told whether a tag or branch was made on them meanwhile";
        try {
            TableOperations operations = store.operations(table);
            TableMetadata before = beforeExpiry(operations);
            var lost = new TreeMap<>(before.refs());
            lost.entrySet()
                    .removeIf(ref -> !expired.contains(ref.getValue().snapshotId())
                            || ref.getValue().equals(base.ref(ref.getKey())));
            if (lost.isEmpty()) {
                return Optional.empty();
            }
            String names = String.join(", ", lost.keySet());
            doubt =
                    "The new tag or branch %s went with them, and cannot be put back. Copy its rows from iceberg_scan('%s', snapshot_from_id => %d) before the next VACUUM"
                            .formatted(
                                    names,
                                    before.metadataFileLocation(),
                                    lost.firstEntry().getValue().snapshotId());
            putBack(operations, before, lost);
            return Optional.of("Kept the snapshot of %s, which another writer has made meanwhile".formatted(names));
        } catch (RuntimeException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR,
                    "The transaction has committed and expired snapshots of table %s, but deleted no file. %s: %s"
                            .formatted(table, doubt, e.getMessage()),
                    e);
        }
    }

    /** The last version that had the snapshots. Without a rival that is the base, and no file is read. */
    private TableMetadata beforeExpiry(TableOperations operations) {
        TableMetadata version = operations.current();
        do {
            List<TableMetadata.MetadataLogEntry> log = version.previousFiles();
            if (log.isEmpty()) {
                throw new IllegalStateException("the catalog keeps no log of metadata files");
            }
            String previous = log.get(log.size() - 1).file();
            version = previous.equals(base.metadataFileLocation()) ? base : LooseTables.read(operations.io(), previous);
        } while (version.snapshots().stream().noneMatch(snapshot -> expired.contains(snapshot.snapshotId())));
        return version;
    }

    private void putBack(TableOperations operations, TableMetadata before, Map<String, SnapshotRef> lost) {
        // The repair must not be cancelled halfway.
        var backoff = new Backoff(() -> {});
        while (true) {
            TableMetadata latest = operations.refresh();
            TableMetadata next = latest;
            for (Map.Entry<String, SnapshotRef> ref : lost.entrySet()) {
                if (next.ref(ref.getKey()) == null) {
                    TableMetadata.Builder builder = TableMetadata.buildFrom(next);
                    long id = ref.getValue().snapshotId();
                    if (next.snapshot(id) == null) {
                        builder.addSnapshot(renewed(requireNonNull(before.snapshot(id)), next));
                    }
                    next = builder.setRef(ref.getKey(), ref.getValue()).build();
                }
            }
            try {
                if (!next.changes().isEmpty()) {
                    store.swap(List.of(new MetadataSwap(table, operations, latest, next)));
                }
                return;
            } catch (CommitFailedException e) {
                if (!backoff.pause()) {
                    throw e;
                }
            }
        }
    }

    /** A table takes only a snapshot that is its newest. The files keep their own numbers, which the manifest list holds. */
    private static Snapshot renewed(Snapshot snapshot, TableMetadata table) {
        if (snapshot.schemaId() != null && !table.schemasById().containsKey(snapshot.schemaId())) {
            throw new IllegalStateException("its columns have expired too");
        }
        ObjectNode json = JsonUtil.parse(SnapshotParser.toJson(snapshot), ObjectNode.class::cast);
        json.put("timestamp-ms", System.currentTimeMillis());
        json.put("sequence-number", table.nextSequenceNumber());
        if (table.formatVersion() >= 3) {
            json.put("first-row-id", table.nextRowId()).put("added-rows", 0);
        }
        return SnapshotParser.fromJson(json.toString());
    }
}
