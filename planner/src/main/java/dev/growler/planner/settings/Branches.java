package dev.growler.planner.settings;

import dev.growler.catalog.table.TableVersion;
import dev.growler.parser.ast.SetBranch;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A connection's use of branches.
 *
 * @param current where reads and writes go, if not to main
 * @param leftover what a table's first write does with a branch that an earlier run left
 * @param claimed for each branch that has been set, the tables that the connection has written on it
 */
public record Branches(
        Optional<String> current, SetBranch.Leftover leftover, Map<String, Map<TableIdentifier, BranchClaim>> claimed) {
    public static final Branches NONE = new Branches(Optional.empty(), SetBranch.Leftover.FAIL, Map.of());

    public Branches on(String branch, SetBranch.Leftover choice) {
        Map<TableIdentifier, BranchClaim> kept = choice == SetBranch.Leftover.FRESH ? Map.of() : claimedOn(branch);
        return new Branches(Optional.of(branch), choice, claimed).withClaims(branch, kept);
    }

    public Branches onMain() {
        return new Branches(Optional.empty(), SetBranch.Leftover.FAIL, claimed);
    }

    public Map<TableIdentifier, BranchClaim> claimedOn(String branch) {
        return claimed.getOrDefault(branch, Map.of());
    }

    public Branches claim(String branch, TableVersion table) {
        var tables = new LinkedHashMap<>(claimedOn(branch));
        tables.put(table.id(), BranchClaim.of(table.metadata(), branch));
        return withClaims(branch, tables);
    }

    public Branches release(String branch, Collection<TableIdentifier> published) {
        var tables = new LinkedHashMap<>(claimedOn(branch));
        published.forEach(tables::remove);
        return withClaims(branch, tables);
    }

    /** Claims go with the writes that are rolled back. The choice of a branch stays, like any setting. */
    public Branches withClaimsOf(Branches earlier) {
        var all = new HashMap<String, Map<TableIdentifier, BranchClaim>>();
        claimed.keySet().forEach(branch -> all.put(branch, earlier.claimedOn(branch)));
        return new Branches(current, leftover, all);
    }

    /** The table as the connection reads it. It follows main until it has the branch. */
    public TableVersion view(TableVersion table) {
        current.ifPresent(branch -> checkClaim(branch, table));
        return current.filter(branch -> leftover != SetBranch.Leftover.FRESH
                        || claimedOn(branch).containsKey(table.id()))
                .map(table.metadata()::ref)
                .filter(SnapshotRef::isBranch)
                .map(head -> table.withSnapshot(table.metadata().snapshot(head.snapshotId())))
                .orElse(table);
    }

    public void checkClaim(String branch, TableVersion table) {
        Optional.ofNullable(claimedOn(branch).get(table.id())).ifPresent(claim -> claim.check(table, branch));
    }

    private Branches withClaims(String branch, Map<TableIdentifier, BranchClaim> tables) {
        var all = new HashMap<>(claimed);
        all.put(branch, tables);
        return new Branches(current, leftover, all);
    }
}
