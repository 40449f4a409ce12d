package dev.growler.executor.session;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.CherryPick;
import dev.growler.catalog.change.Definition;
import dev.growler.catalog.change.Replacement;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.table.Ancestry;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.define.UntypedFields;
import dev.growler.planner.rules.TableRules;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** All branches share a table's name and columns, so work on one may add to them, but take nothing from main. */
final class BranchRules {
    private final String branch;

    BranchRules(String branch) {
        this.branch = branch;
    }

    void check(CatalogEdit edit) {
        if (edit instanceof CatalogEdit.DropTable drop) {
            throw refusal("drop table " + drop.table());
        } else if (edit instanceof CatalogEdit.RenameTable rename) {
            throw refusal("rename table " + rename.from());
        } else if (edit instanceof CatalogEdit.DropSchema drop) {
            throw refusal("drop schema " + drop.schema());
        } else if (edit instanceof CatalogEdit.RenameView rename) {
            throw refusal("rename view " + rename.from());
        } else if (edit instanceof CatalogEdit.DropView drop) {
            throw refusal("drop view " + drop.view());
        } else if (edit instanceof CatalogEdit.PutView put && put.base().isPresent()) {
            throw refusal("change view " + put.view());
        } else if (edit instanceof CatalogEdit.ChangeTable change && change.change() instanceof Replacement) {
            throw refusal("replace table " + change.table());
        }
    }

    void check(TableIdentifier table, TableMetadata before, TableMetadata after) {
        if (!Objects.equals(before.ref(SnapshotRef.MAIN_BRANCH), after.ref(SnapshotRef.MAIN_BRANCH))) {
            throw refusal("move main of table " + table);
        }
        if (TableRules.differ(before, after)) {
            throw refusal("change the constraints or defaults of table " + table);
        }
        Map<Integer, Types.NestedField> kept = TypeUtil.indexById(after.schema().asStruct());
        TypeUtil.indexById(before.schema().asStruct()).forEach((id, field) -> {
            Types.NestedField now = kept.get(id);
            String column = "column " + before.schema().findColumnName(id);
            if (now == null) {
                // A load gives such a field its type by making it anew, once it has seen that no branch has a value in
                // it.
                if (!UntypedFields.idsOf(before).contains(id)
                        || after.schema().findField(before.schema().findColumnName(id)) == null) {
                    throw refusal("drop " + column);
                }
            } else if (!now.name().equals(field.name())) {
                throw refusal("rename " + column);
            } else if (now.isRequired() && field.isOptional()) {
                throw refusal("make " + column + " NOT NULL");
            }
        });
    }

    /** Whether a change brings main the rows of a stored snapshot that it has never had. */
    static boolean publishes(TableChange change, TableMetadata before) {
        if (!(change instanceof Definition defined)) {
            return change instanceof CherryPick;
        }
        Snapshot next = defined.metadata().currentSnapshot();
        return next != null && before.snapshot(next.snapshotId()) != null && !Ancestry.wasOnMain(before, next);
    }

    static GrowlerException withheld() {
        return new GrowlerException(
                SqlState.NOT_READY,
                "Cannot publish: an earlier statement of this run has failed, so main takes no snapshot that it has not had before");
    }

    private GrowlerException refusal(String deed) {
        return new GrowlerException(
                SqlState.INVALID_TRANSACTION_STATE,
                "Cannot %s while on the branch %s, as main would see that at once. RESET branch first"
                        .formatted(deed, branch));
    }
}
