package dev.growler.catalog.change;

import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A manifest is read and rewritten whole. At Iceberg's default size, one holds 100,000 files, and a point query costs
 * as much as listing them. So they are kept small, unless the table has properties of its own for them.
 */
final class SmallManifests {
    private static final int BYTES = 128 << 10;
    /** Iceberg would otherwise rewrite a nearly full manifest at every commit. */
    private static final int MERGED_AT = 32;

    private SmallManifests() {}

    /** An update reads these properties as it starts, which is the only moment at which the table shows them. */
    static <T> T start(TableOperations staged, String branch, Supplier<T> update) {
        TableMetadata table = staged.current();
        if (table.properties().keySet().stream().anyMatch(key -> key.startsWith("commit.manifest"))) {
            return update.get();
        }
        Snapshot head = SnapshotUtil.latestSnapshot(table, branch);
        long halfEmpty = head == null
                ? 0
                : head.allManifests(staged.io()).stream()
                        .filter(manifest -> manifest.length() < BYTES / 2)
                        .count();
        TableMetadata shown = TableMetadata.buildFrom(table)
                .setProperties(Map.of(
                        TableProperties.MANIFEST_TARGET_SIZE_BYTES,
                        String.valueOf(BYTES),
                        TableProperties.MANIFEST_MERGE_ENABLED,
                        String.valueOf(halfEmpty >= MERGED_AT),
                        TableProperties.MANIFEST_MIN_MERGE_COUNT,
                        "2"))
                .build();
        staged.commit(table, shown);
        try {
            return update.get();
        } finally {
            staged.commit(shown, table);
        }
    }
}
