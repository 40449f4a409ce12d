package dev.growler.planner.read;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.TableVersion;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots and refs that were in use within their retention. Iceberg counts every age from when a snapshot was
 * written, and so would expire a quiet table's snapshot as soon as another replaces it, while readers still have it open.
 */
final class RecentUse {
    private final TableVersion table;
    private final TableMetadata metadata;
    private final long now = System.currentTimeMillis();
    private final Map<String, Optional<Map<String, SnapshotRef>>> refsByFile = new HashMap<>();

    private final Duration retention;

    /** @param retention that of the snapshots whose branch sets none */
    RecentUse(TableVersion table, Duration retention) {
        this.retention = retention;
        this.table = table;
        this.metadata = table.metadata();
    }

    /** The snapshots that were current on a branch, or tagged, within the retention. */
    Set<Long> snapshots() {
        var recent = new HashSet<Long>();
        long mainCutoff = cutoff(metadata.ref(SnapshotRef.MAIN_BRANCH));
        List<HistoryEntry> log = metadata.snapshotLog();
        for (int i = 0; i < log.size(); i++) {
            // Main may have been removed from its last snapshot, at the latest by the last commit.
            long until = i + 1 < log.size() ? log.get(i + 1).timestampMillis() : metadata.lastUpdatedMillis();
            if (until > mainCutoff) {
                recent.add(log.get(i).snapshotId());
            }
        }
        metadata.refs().values().stream().filter(SnapshotRef::isBranch).forEach(branch -> {
            for (Snapshot successor : SnapshotUtil.ancestorsOf(branch.snapshotId(), metadata::snapshot)) {
                if (successor.timestampMillis() > cutoff(branch) && successor.parentId() != null) {
                    recent.add(successor.parentId());
                }
            }
        });
        refsAt(cutoff(null)).orElse(Map.of()).forEach((name, then) -> {
            SnapshotRef present = metadata.ref(name);
            boolean leftSince = present == null || present.snapshotId() != then.snapshotId();
            if (leftSince && (present == null || present.maxSnapshotAgeMs() == null)) {
                recent.add(then.snapshotId());
            }
        });
        recent.removeIf(id -> metadata.snapshot(id) == null);
        return recent;
    }

    /** Whether a ref came to its snapshot within its own retention, though the snapshot is older than that. */
    boolean isYoung(String name, SnapshotRef ref) {
        long cutoff = now
                - requireNonNullElse(
                        ref.maxRefAgeMs(),
                        metadata.propertyAsLong(
                                TableProperties.MAX_REF_AGE_MS, TableProperties.MAX_REF_AGE_MS_DEFAULT));
        return metadata.snapshot(ref.snapshotId()).timestampMillis() < cutoff
                && refsAt(cutoff)
                        .filter(then -> then.get(name) == null || then.get(name).snapshotId() != ref.snapshotId())
                        .isPresent();
    }

    private long cutoff(@Nullable SnapshotRef branch) {
        long usual = retention.toMillis();
        return now - (branch == null ? usual : requireNonNullElse(branch.maxSnapshotAgeMs(), usual));
    }

    /**
     * The refs at an instant, or as near to it as the log of metadata files reaches. No other record tells when a ref was
     * made, moved or dropped. Empty if they are the present ones.
     */
    private Optional<Map<String, SnapshotRef>> refsAt(long millis) {
        List<TableMetadata.MetadataLogEntry> log = metadata.previousFiles();
        if (log.isEmpty() || metadata.lastUpdatedMillis() <= millis) {
            return Optional.empty();
        }
        String file = log.stream()
                .filter(entry -> entry.timestampMillis() <= millis)
                .reduce((earlier, later) -> later)
                .orElse(log.get(0))
                .file();
        return refsByFile.computeIfAbsent(
                file,
                key -> table.io().newInputFile(file).exists()
                        ? Optional.of(LooseTables.read(table.io(), file).refs())
                        : Optional.empty());
    }
}
