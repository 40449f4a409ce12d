package dev.growler.planner.define;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Undrop;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.retention.Purge;
import dev.growler.planner.statement.PlanContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;

/** UNDROP TABLE, and the purge of a table that was dropped earlier. */
public final class DroppedTables {
    private DroppedTables() {}

    public static Plan plan(Undrop undrop, PlanContext context) {
        Name name = undrop.table();
        DroppedTable dropped = find(name, context.scope())
                .orElseThrow(() -> new GrowlerException(
                                SqlState.UNKNOWN_TABLE,
                                "The catalog has no record that table %s was dropped without PURGE. register_table adds a table by its metadata file"
                                        .formatted(name))
                        .at(name.offset()));
        TableIdentifier free = new Scope(context.catalog(), dropped.id().namespace())
                .newName(undrop.newName().orElse(new Name(List.of(dropped.id().name()), name.offset())));
        return new Plan.Edit(bringBack(dropped, free, context.catalog()), List.of());
    }

    public static List<CatalogEdit> bringBack(DroppedTable dropped, TableIdentifier name, CatalogView catalog) {
        TableVersion table = load(dropped, catalog);
        // Nothing kept the owner of an adopted file from deleting it meanwhile.
        if (AdoptedFiles.exist(table.metadata())) {
            for (FileScanTask task :
                    ScanPlanner.plan(table, Expressions.alwaysTrue(), false).files()) {
                if (!table.io().newInputFile(task.file().location()).exists()) {
                    throw new GrowlerException(
                            SqlState.DAMAGED_TABLE,
                            "Cannot bring back table %s: its file %s has been deleted since"
                                    .formatted(dropped.id(), task.file().location()));
                }
            }
        }
        return List.of(
                new CatalogEdit.CreateTable(name, table.metadata()), new CatalogEdit.NoteDropped(dropped, false));
    }

    static Plan purge(DroppedTable dropped, CatalogView catalog) {
        var edits = new ArrayList<>(Purge.edits(load(dropped, catalog), catalog));
        edits.add(new CatalogEdit.NoteDropped(dropped, false));
        return new Plan.Edit(
                edits,
                List.of("This purges the table %s that was dropped at %s"
                        .formatted(dropped.id(), Instant.ofEpochMilli(dropped.millis()))));
    }

    /** The table of this name that was dropped last. */
    static Optional<DroppedTable> find(Name name, Scope scope) {
        return scope.findSchemaOf(name.parts()).stream()
                .flatMap(schema -> scope.catalog().droppedIn(schema).stream())
                .filter(table -> Names.match(table.id().name(), name.last()))
                .findFirst();
    }

    private static TableVersion load(DroppedTable dropped, CatalogView catalog) {
        for (TableIdentifier other :
                catalog.tablesBelow(catalog.rootOf(dropped.id().namespace()))) {
            if (hasUuid(other, dropped.uuid(), catalog)) {
                throw new GrowlerException(
                        SqlState.ALREADY_EXISTS,
                        "The dropped table %s is in the catalog again, as %s".formatted(dropped.id(), other));
            }
        }
        return catalog.loadDropped(dropped);
    }

    /** A damaged table must not stand in the way of another's recovery. */
    private static boolean hasUuid(TableIdentifier table, String uuid, CatalogView catalog) {
        try {
            return uuid.equals(catalog.load(table).metadata().uuid());
        } catch (GrowlerException e) {
            if (e.state() != SqlState.IO_ERROR) {
                throw e;
            }
            return false;
        }
    }
}
