package dev.growler.planner;

import dev.growler.catalog.change.BranchOrigin;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.PublishBranch;
import dev.growler.parser.ast.SetBranch;
import dev.growler.planner.define.SnapshotFit;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.settings.Branches;
import dev.growler.planner.settings.Settings;
import dev.growler.planner.statement.PlanContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.SnapshotUtil;

/** SET branch, RESET branch and PUBLISH BRANCH. */
public final class BranchPlanner {
    private BranchPlanner() {}

    public static Plan plan(SetBranch set, PlanContext context) {
        String branch = context.constant(set.name());
        if (branch.isBlank()) {
            throw new GrowlerException(SqlState.INVALID_NAME, "A branch needs a name. RESET branch returns to main");
        }
        Settings settings = context.settings();
        return branch.equals(SnapshotRef.MAIN_BRANCH)
                ? reset(context)
                : new Plan.Configure(settings.withBranches(settings.branches().on(branch, set.leftover())));
    }

    public static Plan reset(PlanContext context) {
        Settings settings = context.settings();
        return new Plan.Configure(settings.withBranches(settings.branches().onMain()));
    }

    public static Plan plan(PublishBranch publish, PlanContext context) {
        String branch = context.constant(publish.name());
        Branches branches = context.settings().branches();
        if (branch.equals(SnapshotRef.MAIN_BRANCH)) {
            throw new GrowlerException(
                    SqlState.INVALID_STATEMENT, "Cannot publish main: it is what branches are published to");
        }
        if (publish.tables().isEmpty() && !branches.claimed().containsKey(branch)) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_OBJECT,
                    "This connection has not been on a branch %s. Name the tables, as in PUBLISH BRANCH ... FOR a, b"
                            .formatted(branch));
        }
        var tables = new LinkedHashSet<>(
                publish.tables().isEmpty() ? branches.claimedOn(branch).keySet() : Set.<TableIdentifier>of());
        publish.tables().forEach(name -> tables.add(named(name, branch, context)));
        List<CatalogEdit> edits = tables.stream()
                .flatMap(table -> fastForward(context.catalog().load(table), branch, context).stream())
                .toList();
        String notice = edits.isEmpty()
                ? "Nothing was published, as this connection changed no rows on the branch " + branch
                : "%s %s to main in %s"
                        .formatted(
                                context.settings().dryRun() ? "Dry run: would publish" : "Published",
                                branch,
                                Words.count(edits.size(), "table"));
        return new Plan.Publish(new Plan.Edit(edits, List.of(notice)), branch, List.copyOf(tables));
    }

    /** A table that a statement left unchanged has no branch, and that is no mistake. */
    private static TableIdentifier named(Name name, String branch, PlanContext context) {
        TableVersion table = context.scope().table(name);
        Branches branches = context.settings().branches();
        if (branches.claimedOn(branch).containsKey(table.id())) {
            return table.id();
        }
        SnapshotRef ref = table.metadata().ref(branch);
        if (ref == null || !ref.isBranch()) {
            throw new GrowlerException(
                            SqlState.UNKNOWN_OBJECT, "Table %s has no branch %s".formatted(table.id(), branch))
                    .at(name.offset());
        }
        if (branches.current().equals(Optional.of(branch)) && branches.leftover() == SetBranch.Leftover.FRESH) {
            throw new GrowlerException(
                            SqlState.NOT_READY,
                            "The branch %s of table %s is an earlier run's, which FRESH has hidden from this one. To publish it, RESUME it"
                                    .formatted(branch, table.id()))
                    .at(name.offset());
        }
        return table.id();
    }

    private static Optional<CatalogEdit> fastForward(TableVersion table, String branch, PlanContext context) {
        context.settings().branches().checkClaim(branch, table);
        TableMetadata metadata = table.metadata();
        SnapshotRef head = metadata.ref(branch);
        if (head == null) {
            return Optional.empty();
        }
        Snapshot main = metadata.currentSnapshot();
        TableMetadata.Builder published = TableMetadata.buildFrom(metadata);
        if (BranchOrigin.canFastForward(metadata, branch)) {
            new SnapshotFit(table, metadata.snapshot(head.snapshotId()), context).check();
            published.setBranchSnapshot(head.snapshotId(), SnapshotRef.MAIN_BRANCH);
        } else if (main == null
                || !SnapshotUtil.isAncestorOf(main.snapshotId(), head.snapshotId(), metadata::snapshot)) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Cannot publish %s: main of table %s has changed since the branch was made, so nothing was published. Run the script again after SET branch = ... FRESH"
                            .formatted(branch, table.id()));
        }
        return Optional.of(new CatalogEdit.ChangeTable(
                table.id(), new MetadataChange(published.removeRef(branch).build())));
    }
}
