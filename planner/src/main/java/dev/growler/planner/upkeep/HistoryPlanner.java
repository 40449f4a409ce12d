package dev.growler.planner.upkeep;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.CherryPick;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Call;
import dev.growler.planner.define.SnapshotFit;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.report.Report;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.Snapshots;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.iceberg.util.WapUtil;
import org.jspecify.annotations.Nullable;

/** The procedures that list a branch's snapshots, or move it to another one. */
final class HistoryPlanner {
    private static final String MAIN = SnapshotRef.MAIN_BRANCH;

    private HistoryPlanner() {}

    static Plan rollbackToSnapshot(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", "snapshot_id");
        TableVersion table = context.scope().table(arguments.table("table"));
        Snapshot target = Snapshots.byId(table, arguments.required("snapshot_id", arguments::number));
        if (!ancestors(table, MAIN).contains(target)) {
            throw arguments.invalid(
                    "snapshot_id",
                    "it is not an ancestor of the current snapshot. set_current_snapshot goes to any snapshot");
        }
        return makeCurrent(table, target, context);
    }

    static Plan rollbackToTimestamp(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", "timestamp");
        TableVersion table = context.scope().table(arguments.table("table"));
        long millis = arguments.required("timestamp", arguments::instant);
        // An ancestor that came with a published branch may be a half-done state that main never showed.
        Set<Snapshot> ancestors = Set.copyOf(ancestors(table, MAIN));
        Snapshot target = table.metadata().snapshotLog().stream()
                .filter(entry -> entry.timestampMillis() < millis)
                .flatMap(entry -> Stream.ofNullable(table.metadata().snapshot(entry.snapshotId())))
                .filter(ancestors::contains)
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> arguments.invalid(
                        "timestamp",
                        "the current snapshot has no ancestor from before %s. set_current_snapshot goes to any snapshot"
                                .formatted(Instant.ofEpochMilli(millis))));
        return makeCurrent(table, target, context);
    }

    static Plan setCurrentSnapshot(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", "snapshot_id", "ref");
        TableVersion table = context.scope().table(arguments.table("table"));
        Optional<Snapshot> byRef = arguments.text("ref").map(ref -> head(table, ref));
        if (byRef.isPresent() && arguments.number("snapshot_id").isPresent()) {
            throw arguments.invalid("ref", "give either it or snapshot_id");
        }
        return makeCurrent(
                table,
                byRef.orElseGet(() -> Snapshots.byId(table, arguments.required("snapshot_id", arguments::number))),
                context);
    }

    static Plan cherrypickSnapshot(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", "snapshot_id");
        TableVersion table = context.scope().table(arguments.table("table"));
        return pick(table, Snapshots.byId(table, arguments.required("snapshot_id", arguments::number)), context);
    }

    /** Picks the snapshot that Spark has staged under an id. */
    static Plan publishChanges(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", "wap_id");
        TableVersion table = context.scope().table(arguments.table("table"));
        String id = arguments.required("wap_id", arguments::text);
        List<Snapshot> staged = table.metadata().snapshots().stream()
                .filter(snapshot -> id.equals(WapUtil.stagedWapId(snapshot)))
                .toList();
        if (staged.size() != 1) {
            throw arguments.invalid("wap_id", "%d snapshots of the table have it".formatted(staged.size()));
        }
        return pick(table, staged.get(0), context);
    }

    static Plan ancestorsOf(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", "snapshot_id");
        TableVersion table = context.scope().table(arguments.table("table"));
        var report = new Report(Report.number("snapshot_id"), Report.number("timestamp"));
        arguments
                .number("snapshot_id")
                .map(id -> Snapshots.byId(table, id))
                .or(() -> Optional.ofNullable(table.snapshot()))
                .ifPresent(head -> SnapshotUtil.ancestorsOf(head.snapshotId(), table.metadata()::snapshot)
                        .forEach(snapshot -> report.add(snapshot.snapshotId(), snapshot.timestampMillis())));
        return new Plan.Select(Read.of(report.query()));
    }

    private static Plan pick(TableVersion table, Snapshot source, PlanContext context) {
        new SnapshotFit(table, source, context).check();
        long newId = SnapshotIdGeneratorUtil.generateSnapshotID();
        Plan.Edit pick =
                Plan.Edit.of(new CatalogEdit.ChangeTable(table.id(), new CherryPick(source.snapshotId(), newId)));
        boolean followsMain = Objects.equals(source.parentId(), headId(table, MAIN));
        return new Report(Report.number("source_snapshot_id"), Report.number("current_snapshot_id"))
                .add(source.snapshotId(), followsMain ? source.snapshotId() : newId)
                .after(followsMain ? pick : new Plan.Import(pick, table.id(), addedBy(source, table)));
    }

    private static List<DataFile> addedBy(Snapshot snapshot, TableVersion table) {
        var files = new ArrayList<DataFile>();
        SnapshotChanges.builderFor(table.history())
                .snapshot(snapshot)
                .build()
                .addedDataFiles()
                .forEach(files::add);
        return files;
    }

    static Plan fastForward(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", "branch", "to");
        TableVersion table = context.scope().table(arguments.table("table"));
        String branch = arguments.required("branch", arguments::text);
        String to = arguments.required("to", arguments::text);
        Snapshot target = head(table, to);
        SnapshotRef moved = table.metadata().ref(branch);
        if (branch.isBlank() || (moved != null && moved.isTag())) {
            throw arguments.invalid("branch", "'%s' is not a branch".formatted(branch));
        }
        if (moved != null && !ancestors(table, to).contains(head(table, branch))) {
            throw arguments.invalid(
                    "to", "%s is not an ancestor of %s, so its own commits would be lost".formatted(branch, to));
        }
        return new Report(Report.text("branch_updated"), Report.number("previous_ref"), Report.number("updated_ref"))
                .add(branch, headId(table, branch), target.snapshotId())
                .after(move(table, branch, target, context));
    }

    private static Plan makeCurrent(TableVersion table, Snapshot target, PlanContext context) {
        return new Report(Report.number("previous_snapshot_id"), Report.number("current_snapshot_id"))
                .add(headId(table, MAIN), target.snapshotId())
                .after(move(table, MAIN, target, context));
    }

    private static Plan move(TableVersion table, String branch, Snapshot target, PlanContext context) {
        if (Objects.equals(headId(table, branch), target.snapshotId())) {
            return Plan.Edit.of();
        }
        TableMetadata moved = TableMetadata.buildFrom(new SnapshotFit(table, target, context).preparedFor(branch))
                .setBranchSnapshot(target.snapshotId(), branch)
                .build();
        return new Plan.Edit(
                List.of(new CatalogEdit.ChangeTable(table.id(), new MetadataChange(moved))),
                moved.currentSchemaId() == table.metadata().currentSchemaId()
                        ? List.of()
                        : List.of("Table %s has the columns of snapshot %d again"
                                .formatted(table.id(), target.snapshotId())));
    }

    private static Snapshot head(TableVersion table, String ref) {
        Long id = headId(table, ref);
        if (id == null) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_OBJECT,
                    "Table %s has no branch or tag %s%s"
                            .formatted(
                                    table.id(),
                                    ref,
                                    Names.suggestion(
                                            ref, table.metadata().refs().keySet())));
        }
        return Snapshots.byId(table, id);
    }

    private static @Nullable Long headId(TableVersion table, String name) {
        SnapshotRef ref = table.metadata().ref(name);
        return ref == null ? null : ref.snapshotId();
    }

    /** From the head back. */
    private static List<Snapshot> ancestors(TableVersion table, String ref) {
        var ancestors = new ArrayList<Snapshot>();
        Long head = headId(table, ref);
        if (head != null) {
            SnapshotUtil.ancestorsOf(head, table.metadata()::snapshot).forEach(ancestors::add);
        }
        return ancestors;
    }
}
