package dev.growler.planner.settings;

import dev.growler.catalog.change.BranchOrigin;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A connection's hold on one table's branch, by which it notices that its writes are no longer there.
 *
 * @param table the table's UUID
 * @param run the run that began the branch; empty until there is one
 */
record BranchClaim(@Nullable String table, Optional<String> run) {
    public static BranchClaim of(TableMetadata table, String branch) {
        return new BranchClaim(
                table.uuid(),
                Optional.ofNullable(table.ref(branch))
                        .map(ref -> BranchOrigin.of(table, branch)
                                .map(BranchOrigin::run)
                                .orElse("")));
    }

    /** A branch whose snapshots main has got meanwhile has no origin left to tell. */
    public void check(TableVersion now, String branch) {
        BranchClaim found = of(now.metadata(), branch);
        boolean holds = Objects.equals(table, found.table)
                && (run.equals(found.run) || (run.isPresent() && found.run.equals(Optional.of(""))));
        if (!holds) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "The branch %s of table %s is no longer the one that this connection wrote: it has been dropped, has expired, or is another run's now. Run the script again after SET branch = ... FRESH"
                            .formatted(branch, now.id()));
        }
    }
}
