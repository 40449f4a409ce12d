package dev.growler.catalog.change;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;

/** What a change does to a table's rows. Iceberg's own counts are of files, and so take in rows that are only copied. */
public record RowCounts(long inserted, long updated, long deleted) {
    public static final RowCounts NONE = new RowCounts(0, 0, 0);

    private static final String INSERTED = "growler.rows-inserted";
    private static final String UPDATED = "growler.rows-updated";
    private static final String DELETED = "growler.rows-deleted";

    /** Of another engine's snapshot, only an append's are known. */
    public static RowCounts of(Snapshot snapshot) {
        Map<String, String> summary = requireNonNullElse(snapshot.summary(), Map.of());
        String inserted =
                DataOperations.APPEND.equals(snapshot.operation()) ? SnapshotSummary.ADDED_RECORDS_PROP : INSERTED;
        return new RowCounts(
                PropertyUtil.propertyAsLong(summary, inserted, 0),
                PropertyUtil.propertyAsLong(summary, UPDATED, 0),
                PropertyUtil.propertyAsLong(summary, DELETED, 0));
    }

    public RowCounts plus(RowCounts other) {
        return new RowCounts(inserted + other.inserted, updated + other.updated, deleted + other.deleted);
    }

    public long total() {
        return inserted + updated + deleted;
    }

    public Map<String, String> summary() {
        return Map.of(
                INSERTED, Long.toString(inserted), UPDATED, Long.toString(updated), DELETED, Long.toString(deleted));
    }
}
