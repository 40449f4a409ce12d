package dev.growler.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.view.ViewMetadata;

/**
 * Reads that see one version of each table, and edits that stay in memory until they are committed together. Files
 * are written at once, and the journal removes them unless the commit succeeds.
 */
public final class Transaction implements CatalogView {
    private final CatalogStore store;
    private final FileJournal journal;
    private final FileJournal.Mark start;
    private final Map<Namespace, List<Namespace>> storedSchemas = new HashMap<>();
    private final Map<Namespace, List<TableIdentifier>> storedTables = new HashMap<>();
    private final Map<TableIdentifier, StagedTable> pinned = new HashMap<>();
    private final Map<Namespace, List<TableIdentifier>> storedViews = new HashMap<>();
    private final Map<TableIdentifier, ViewMetadata> pinnedViews = new HashMap<>();
    private Draft draft = Draft.EMPTY;

    Transaction(CatalogStore store, FileJournal journal) {
        this.store = store;
        this.journal = journal;
        this.start = journal.mark();
    }

    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        var schemas = new LinkedHashSet<>(storedSchemas.computeIfAbsent(parent, store::schemasIn));
        draft.overlaySchemas(parent, schemas);
        if (parent.isEmpty() && schemas.stream().noneMatch(schema -> Names.match(schema.level(0), MAIN.level(0)))) {
            schemas.add(MAIN);
        }
        return schemas.stream()
                .sorted(Comparator.comparing(schema -> Names.fold(schema.toString())))
                .toList();
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        var tables = new LinkedHashSet<>(storedTables.computeIfAbsent(schema, store::tablesIn));
        draft.overlayTables(schema, tables);
        return List.copyOf(tables);
    }

    @Override
    public TableVersion load(TableIdentifier id) {
        StagedTable table = staged(id);
        return new TableVersion(id, table.metadata(), table.io());
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        var views = new LinkedHashSet<>(storedViews.computeIfAbsent(schema, store::viewsIn));
        draft.overlayViews(schema, views);
        return List.copyOf(views);
    }

    @Override
    public ViewMetadata loadView(TableIdentifier view) {
        return draft.view(view)
                .orElseGet(() -> pinnedViews.computeIfAbsent(view, id -> {
                    ViewMetadata metadata = store.viewOperations(id).current();
                    if (metadata == null) {
                        throw new GrowlerException(SqlState.UNKNOWN_TABLE, "View " + id + " does not exist");
                    }
                    return metadata;
                }));
    }

    @Override
    public String newTableLocation(TableIdentifier table) {
        return store.newTableLocation(table);
    }

    public void apply(CatalogEdit edit) {
        if (edit instanceof CatalogEdit.ChangeTable change) {
            draft = draft.with(change.table(), staged(change.table()).with(change.table(), change.change()));
        } else if (edit instanceof CatalogEdit.CreateTable create) {
            draft = draft.with(create.table(), new StagedTable(null, create.metadata(), store.io(), List.of()));
        } else if (edit instanceof CatalogEdit.DropTable drop) {
            if (drop.purge()) {
                StagedTable table = staged(drop.table());
                // The journal holds these deletes back until the commit.
                CatalogUtil.dropTableData(table.io(), table.metadata());
            }
            draft = draft.withoutTable(drop.table(), drop);
        } else if (edit instanceof CatalogEdit.RenameTable rename) {
            StagedTable table = staged(rename.from());
            draft = draft.withoutTable(rename.from(), rename).with(rename.to(), table);
        } else {
            draft = draft.with(edit);
        }
    }

    /** Makes every edit take effect, or none. Either way the transaction is over. */
    public void commit() {
        try {
            if (!draft.isEmpty()) {
                store.atomically(() -> new Committer(store).commit(draft));
            }
            journal.commit();
        } catch (CommitStateUnknownException e) {
            journal.abandon();
            throw new GrowlerException(
                    SqlState.COMMIT_UNKNOWN,
                    "The commit may or may not have taken effect, so look at the tables before you repeat it. "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        } catch (RuntimeException e) {
            rollback();
            throw e;
        } catch (Error e) {
            // The catalog may have taken the commit first, so its files must stay.
            journal.abandon();
            throw e;
        }
    }

    public void rollback() {
        draft = Draft.EMPTY;
        journal.rollbackTo(start);
    }

    private StagedTable staged(TableIdentifier id) {
        StagedTable changed = draft.tables().get(id);
        return changed != null ? changed : pinned.computeIfAbsent(id, this::pin);
    }

    private StagedTable pin(TableIdentifier id) {
        TableOperations operations;
        try {
            operations = store.operations(id);
        } catch (GrowlerException e) {
            throw new GrowlerException(e.state(), "Cannot read table " + id + ": " + e.getMessage(), e);
        }
        TableMetadata metadata = operations.current();
        if (metadata == null) {
            throw new GrowlerException(SqlState.UNKNOWN_TABLE, "Table " + id + " does not exist");
        }
        return new StagedTable(new StagedTable.Stored(id, operations, metadata), metadata, operations.io(), List.of());
    }
}
