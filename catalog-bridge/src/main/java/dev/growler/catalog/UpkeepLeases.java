package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.UpkeepRules;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps automatic upkeep away from the tables of a transaction that could not simply start again. The transaction leaves a
 * lease in each table's folder. Upkeep announces its commit there, and then gives way to any lease. The transaction in turn
 * waits for an announced commit, so at least one of the two sees the other.
 */
final class UpkeepLeases {
    private static final String FOLDER = "/_claims";
    private static final String LEASE = "writing-";
    private static final String ANNOUNCEMENT = "compacting-";

    /** An older lease is that of a process that has died. */
    private static final Duration LIFETIME = Duration.ofHours(1);

    private static final Duration RENEWAL = Duration.ofMinutes(5);
    private static final Duration LONGEST_COMMIT = Duration.ofSeconds(10);
    private static final Duration NAP = Duration.ofMillis(20);
    private static final int TRIES = 3;
    private static final Logger LOG = LoggerFactory.getLogger(UpkeepLeases.class);

    private record Claim(FileIO io, String folder, String name) {
        static Claim on(StagedTable table, String kind) {
            return new Claim(
                    ForwardingFileIO.bare(table.io()),
                    LocationUtil.stripTrailingSlash(table.metadata().location()) + FOLDER,
                    kind + UUID.randomUUID());
        }

        /** Another writer may remove the empty folder just as the file is made in it. */
        void write() {
            for (int tries = 1; ; tries++) {
                try {
                    io.newOutputFile(folder + "/" + name).createOrOverwrite().close();
                    return;
                } catch (IOException | RuntimeException e) {
                    if (tries == TRIES || !LocalPaths.isLocal(folder)) {
                        throw new GrowlerException(SqlState.IO_ERROR, "Cannot write into " + folder, e);
                    }
                }
            }
        }

        /** Whether a live claim of this kind lies beside it. Dead ones are deleted. */
        boolean meets(String kind, Duration lifetime) {
            boolean found = false;
            for (FolderEntry other : Folders.of(io).list(folder)) {
                if (other.name().startsWith(kind)) {
                    if (other.modifiedMillis() > System.currentTimeMillis() - lifetime.toMillis()) {
                        found = true;
                    } else {
                        FolderClaims.delete(io, other.location());
                    }
                }
            }
            return found;
        }
    }

    private final Cancellation cancellation;
    private final List<Claim> held = new ArrayList<>();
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
            Claim lease = hold(table, LEASE);
            long end = System.nanoTime() + LONGEST_COMMIT.toNanos();
            while (lease.meets(ANNOUNCEMENT, LONGEST_COMMIT) && end - System.nanoTime() > 0) {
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
                && before.properties().equals(after.properties());
    }

    void renewIfDue() {
        if (System.nanoTime() - renewed > RENEWAL.toNanos()) {
            renewed = System.nanoTime();
            try {
                held.forEach(Claim::write);
            } catch (GrowlerException e) {
                LOG.info("Renewed no lease: {}", e.getMessage());
            }
        }
    }

    /** Fails upkeep before its work if a transaction has the table. */
    void checkFree(StagedTable table) {
        if (Claim.on(table, ANNOUNCEMENT).meets(LEASE, LIFETIME)) {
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
        for (Claim claim : held) {
            FolderClaims.delete(claim.io(), claim.folder() + "/" + claim.name());
            FolderClaims.delete(claim.io(), claim.folder() + "/");
        }
        held.clear();
    }

    private Claim hold(StagedTable table, String kind) {
        Claim claim = Claim.on(table, kind);
        held.add(claim);
        claim.write();
        return claim;
    }
}
