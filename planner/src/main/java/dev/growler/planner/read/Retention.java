package dev.growler.planner.read;

import dev.growler.catalog.table.StagedOperations;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Which snapshots and refs a table keeps: by Iceberg's rules, and those in {@link RecentUse}. */
public final class Retention {
    private Retention() {}

    public static Duration of(TableVersion table) {
        return Duration.ofMillis(table.metadata()
                .propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
    }

    /** The table with only what a retention keeps. */
    public static TableMetadata kept(TableVersion table, Duration retention) {
        return kept(table, retention, true, List.of(), rules -> {});
    }

    /**
     * The same, under rules that may override the table's own.
     *
     * @param byLastUse whether a snapshot's age counts from its last use, and not from when it was written
     * @param named the snapshots that go whatever their age
     */
    public static TableMetadata kept(
            TableVersion table,
            Duration retention,
            boolean byLastUse,
            List<Long> named,
            Consumer<ExpireSnapshots> rules) {
        TableMetadata held = holdingRecent(table, retention, byLastUse, named);
        var operations = new StagedOperations(held, table.io());
        try {
            ExpireSnapshots expire = operations.asTable(table.id()).expireSnapshots();
            expire.expireOlderThan(System.currentTimeMillis() - retention.toMillis());
            rules.accept(expire);
            named.forEach(expire::expireSnapshotId);
            expire.cleanupLevel(ExpireSnapshots.CleanupLevel.NONE).commit();
        } catch (IllegalArgumentException e) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Cannot expire snapshots of table %s: %s".formatted(table.id(), e.getMessage()),
                    e);
        }

        List<MetadataUpdate> updates = operations.current().changes();
        TableMetadata.Builder expired = TableMetadata.buildFrom(table.metadata());
        updates.subList(held.changes().size(), updates.size()).forEach(update -> update.applyTo(expired));
        return expired.build();
    }

    /** The table with lasting refs on what was in recent use, which makes Iceberg keep it. This is never committed. */
    private static TableMetadata holdingRecent(
            TableVersion table, Duration retention, boolean byLastUse, List<Long> named) {
        var use = new RecentUse(table, retention);
        TableMetadata.Builder held = TableMetadata.buildFrom(table.metadata());
        table.metadata().refs().forEach((name, ref) -> {
            if (!name.equals(SnapshotRef.MAIN_BRANCH) && use.isYoung(name, ref)) {
                held.setRef(
                        name,
                        SnapshotRef.builderFrom(ref).maxRefAgeMs(Long.MAX_VALUE).build());
            }
        });
        if (byLastUse) {
            use.snapshots().stream()
                    .filter(id -> !named.contains(id))
                    .forEach(id -> held.setRef(
                            UUID.randomUUID().toString(),
                            SnapshotRef.tagBuilder(id)
                                    .maxRefAgeMs(Long.MAX_VALUE)
                                    .build()));
        }
        return held.build();
    }
}
