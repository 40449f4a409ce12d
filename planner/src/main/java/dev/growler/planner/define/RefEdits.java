package dev.growler.planner.define;

import dev.growler.catalog.change.AppendFilesChange;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.IfExists;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.Snapshots;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/** Creates, moves and drops branches and tags. */
final class RefEdits {
    private RefEdits() {}

    /** A branch must point at a snapshot, so one of a table that has none starts with an empty snapshot. */
    static boolean needsFirstSnapshot(AlterTable.CreateRef create, TableVersion table) {
        return create.kind() == AlterTable.RefKind.BRANCH
                && create.snapshot().isEmpty()
                && table.metadata().currentSnapshot() == null
                && !create.mustExist();
    }

    static Plan firstSnapshot(AlterTable.CreateRef create, TableVersion table, PlanContext context) {
        String name = context.constant(create.name());
        if (table.metadata().ref(name) != null) {
            if (create.ifExists() == IfExists.SKIP) {
                return Plan.Edit.of();
            }
            throw new GrowlerException(
                    SqlState.ALREADY_EXISTS, "Table %s already has a branch or tag %s".formatted(table.id(), name));
        }
        if (create.retain().isPresent()
                || create.minSnapshots().isPresent()
                || create.maxSnapshotAge().isPresent()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "Cannot give a branch its retention while the table has no snapshot");
        }
        return Plan.Edit.of(new CatalogEdit.ChangeTable(
                table.id(), new AppendFilesChange(List.of(), new SnapshotLabel(name, Map.of()))));
    }

    static void create(TableEditor editor, AlterTable.CreateRef create, PlanContext context) {
        String name = context.constant(create.name());
        SnapshotRef existing = find(editor, create.kind(), name, create.mustExist());
        if (existing != null && !create.mustExist() && create.ifExists() != IfExists.REPLACE) {
            if (create.ifExists() == IfExists.SKIP) {
                return;
            }
            throw new GrowlerException(
                    SqlState.ALREADY_EXISTS,
                    "Table %s already has a %s %s".formatted(editor.base().id(), word(create.kind()), name));
        }
        if (name.isBlank() || (name.equals(SnapshotRef.MAIN_BRANCH) && create.kind() == AlterTable.RefKind.TAG)) {
            throw new GrowlerException(
                    SqlState.INVALID_NAME, "A %s cannot be called '%s'".formatted(word(create.kind()), name));
        }
        Snapshot snapshot = create.snapshot()
                .map(version -> Snapshots.atVersion(editor.base(), context.constant(version)))
                .orElse(editor.base())
                .snapshot();
        if (snapshot == null) {
            throw new GrowlerException(
                    SqlState.INVALID_STATEMENT, "Table " + editor.base().id() + " has no snapshot yet to point at");
        }
        if (create.kind() == AlterTable.RefKind.BRANCH) {
            editor.replace(new SnapshotFit(editor.base(), snapshot, context).preparedFor(name));
        }
        long id = snapshot.snapshotId();
        SnapshotRef.Builder ref = existing != null
                ? SnapshotRef.builderFrom(existing, id)
                : create.kind() == AlterTable.RefKind.BRANCH
                        ? SnapshotRef.branchBuilder(id)
                        : SnapshotRef.tagBuilder(id);
        create.retain().ifPresent(age -> ref.maxRefAgeMs(age.toMillis()));
        create.minSnapshots().ifPresent(ref::minSnapshotsToKeep);
        create.maxSnapshotAge().ifPresent(age -> ref.maxSnapshotAgeMs(age.toMillis()));
        editor.edit(table -> table.setRef(name, ref.build()));
    }

    static void drop(TableEditor editor, AlterTable.DropRef drop, PlanContext context) {
        String name = context.constant(drop.name());
        if (name.equals(SnapshotRef.MAIN_BRANCH)) {
            throw new GrowlerException(SqlState.INVALID_STATEMENT, "Cannot drop the branch main");
        }
        if (find(editor, drop.kind(), name, !drop.ifExists()) != null) {
            editor.edit(table -> table.removeRef(name));
        }
    }

    private static @Nullable SnapshotRef find(
            TableEditor editor, AlterTable.RefKind kind, String name, boolean required) {
        SnapshotRef ref = editor.metadata().ref(name);
        if (ref == null && required) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_OBJECT,
                    "Table %s has no %s %s".formatted(editor.base().id(), word(kind), name));
        }
        if (ref != null && ref.isBranch() != (kind == AlterTable.RefKind.BRANCH)) {
            throw new GrowlerException(
                    SqlState.INVALID_STATEMENT,
                    "%s is a %s, not a %s".formatted(name, ref.isBranch() ? "branch" : "tag", word(kind)));
        }
        return ref;
    }

    private static String word(AlterTable.RefKind kind) {
        return Names.fold(kind.name());
    }
}
