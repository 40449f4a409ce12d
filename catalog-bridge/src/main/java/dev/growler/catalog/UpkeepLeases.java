package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.ExpiredRuns;
import dev.growler.catalog.change.UpkeepRules;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps automatic upkeep away from the tables of a transaction that could not simply start again. The transaction leaves a
 * lease in each table's folder. Upkeep announces its commit there, and then gives way to any lease. The transaction in turn
 * waits for an announced commit, so at least one of the two sees the other.
 */
final class UpkeepLeases {
    private static final String LEASE = "writing-";
    private static final String ANNOUNCEMENT = "compacting-";

    /** An older lease is that of a process that has died. */
    private static final Duration LIFETIME = Duration.ofHours(1);

    private static final Duration RENEWAL = Duration.ofMinutes(5);
    private static final Duration LONGEST_COMMIT = Duration.ofSeconds(10);
    private static final Duration NAP = Duration.ofMillis(20);
    private static final Logger LOG = LoggerFactory.getLogger(UpkeepLeases.class);

    private final Cancellation cancellation;
    private final List<ClaimFolder.Claim> held = new ArrayList<>();
    private long renewed = System.nanoTime();

    UpkeepLeases(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    /**
     * Leases a table that has just been read, and gives it with any compaction that came first. A user who may only read its
     * folder goes without a lease.
     */
    StagedTable take(StagedTable table) {
        StagedTable.Stored stored = requireNonNull(table.stored());
        try {
            hold(table, LEASE);
            long end = System.nanoTime() + LONGEST_COMMIT.toNanos();
            while (!folder(table).live(ANNOUNCEMENT, LONGEST_COMMIT).isEmpty() && end - System.nanoTime() > 0) {
                cancellation.check();
                LockSupport.parkNanos(NAP.toNanos());
            }
            TableMetadata latest = stored.operations().refresh();
            return hasOnlyHadUpkeep(stored.metadata(), latest)
                    ? new StagedTable(
                            new StagedTable.Stored(stored.id(), stored.operations(), latest),
                            latest,
                            table.io(),
                            List.of())
                    : table;
        } catch (RuntimeException e) {
            cancellation.check();
            LOG.info("Took no lease on {}: {}", stored.id(), e.getMessage());
            return table;
        }
    }

    private static boolean hasOnlyHadUpkeep(TableMetadata before, TableMetadata after) {
        Snapshot head = after.currentSnapshot();
        while (head != null && before.snapshot(head.snapshotId()) == null && UpkeepRules.madeIt(head)) {
            head = after.snapshot(head.parentId());
        }
        return head != null
                && before.currentSnapshot() != null
                && head.snapshotId() == before.currentSnapshot().snapshotId()
                && before.refs().size() == 1
                && after.refs().size() == 1
                && before.currentSchemaId() == after.currentSchemaId()
                && before.defaultSpecId() == after.defaultSpecId()
                && ExpiredRuns.otherProperties(before).equals(ExpiredRuns.otherProperties(after));
    }

    void renewIfDue() {
        if (System.nanoTime() - renewed > RENEWAL.toNanos()) {
            renewed = System.nanoTime();
            try {
                held.forEach(UpkeepLeases::write);
            } catch (GrowlerException e) {
                LOG.info("Renewed no lease: {}", e.getMessage());
            }
        }
    }

    /** Fails upkeep before its work if a transaction has the table. */
    void checkFree(StagedTable table) {
        if (!folder(table).live(LEASE, LIFETIME).isEmpty()) {
            throw new GrowlerException(SqlState.CONFLICT, "A transaction is using the table");
        }
    }

    /** Comes just before upkeep commits, and fails if a transaction has the table. */
    void announce(StagedTable table) {
        hold(table, ANNOUNCEMENT);
        checkFree(table);
    }

    /** Never fails, since a claim that stays behind runs out by itself. */
    void release() {
        held.forEach(ClaimFolder.Claim::release);
        held.clear();
    }

    private void hold(StagedTable table, String kind) {
        ClaimFolder.Claim claim = folder(table).newClaim(kind);
        held.add(claim);
        write(claim);
    }

    private static void write(ClaimFolder.Claim claim) {
        try {
            claim.write();
        } catch (IOException | RuntimeException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR, "Cannot write into " + claim.folder().location(), e);
        }
    }

    private static ClaimFolder folder(StagedTable table) {
        return ClaimFolder.in(table.metadata().location(), table.io());
    }
}
