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
 * as much as listing them. So they are kept small, as far as the table has no properties of its own for them.
 */
public final class SmallManifests {
    private static final long BYTES = 32 << 10;

    /** Each column adds to the header and to every entry. */
    private static final long BYTES_A_COLUMN = 2 << 10;

    /** Iceberg would otherwise rewrite a nearly full manifest at every commit. */
    private static final int MERGED_AT = 32;

    private SmallManifests() {}

    public static long targetBytes(TableMetadata table) {
        return table.propertyAsLong(
                TableProperties.MANIFEST_TARGET_SIZE_BYTES,
                BYTES + BYTES_A_COLUMN * table.schema().idToName().size());
    }

    /** An update reads these properties as it starts, which is the only moment at which the table shows them. */
    static <T> T start(TableOperations staged, String branch, Supplier<T> update) {
        return start(staged, branch, MERGED_AT, update);
    }

    /** For an update that replaces delete files. It rewrites each manifest that has one, so those had better be few. */
    static <T> T startMerging(TableOperations staged, String branch, Supplier<T> update) {
        return start(staged, branch, 1, update);
    }

    private static <T> T start(TableOperations staged, String branch, int mergedAt, Supplier<T> update) {
        TableMetadata table = staged.current();
        long target = targetBytes(table);
        Snapshot head = SnapshotUtil.latestSnapshot(table, branch);
        long halfEmpty = head == null
                ? 0
                : head.allManifests(staged.io()).stream()
                        .filter(manifest -> manifest.length() < target / 2)
                        .count();
        boolean merges = table.propertyAsBoolean(TableProperties.MANIFEST_MERGE_ENABLED, true)
                && halfEmpty >= table.propertyAsInt(TableProperties.MANIFEST_MIN_MERGE_COUNT, mergedAt);
        TableMetadata shown = TableMetadata.buildFrom(table)
                .setProperties(Map.of(
                        TableProperties.MANIFEST_TARGET_SIZE_BYTES,
                        String.valueOf(target),
                        TableProperties.MANIFEST_MERGE_ENABLED,
                        String.valueOf(merges),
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
