package dev.growler.catalog;

import dev.growler.catalog.change.CatalogEdit;
import java.util.List;

/** What a catalog can commit at once. */
public enum Atomicity {
    /** Tables, views and schemas, in any number. */
    EVERYTHING("anything at once"),
    /** Changes to several tables that it has, or else as {@link #ONE_TABLE}. */
    TABLE_CHANGES("changes to several tables at once, but creates, renames or drops only one at a time"),
    /** One table or view. Several drops, or several new schemas, are made one by one, as a repeat would finish them. */
    ONE_TABLE("one table at a time");

    private final String words;

    Atomicity(String words) {
        this.words = words;
    }

    /** What follows "it commits". */
    public String words() {
        return words;
    }

    boolean takes(PendingCommit pending) {
        List<CatalogEdit> edits = pending.edits().stream()
                .filter(edit -> !(edit instanceof CatalogEdit.DeleteFiles))
                .toList();
        List<StagedTable> changed = pending.tables().values().stream()
                .filter(StagedTable::isChanged)
                .toList();
        if (this == EVERYTHING || edits.size() + changed.size() <= 1) {
            return true;
        } else if (edits.isEmpty()) {
            return this == TABLE_CHANGES && changed.stream().allMatch(table -> table.stored() != null);
        }
        return changed.isEmpty()
                && (edits.stream().allMatch(CatalogEdit.CreateSchema.class::isInstance)
                        || (edits.get(edits.size() - 1) instanceof CatalogEdit.DropSchema
                                && edits.stream().allMatch(Atomicity::isDrop)));
    }

    private static boolean isDrop(CatalogEdit edit) {
        return edit instanceof CatalogEdit.DropTable
                || edit instanceof CatalogEdit.DropView
                || edit instanceof CatalogEdit.DropSchema;
    }
}
