package dev.growler.planner.define;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Undrop;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.retention.Purge;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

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
        return List.of(
                new CatalogEdit.CreateTable(name, load(dropped, catalog).metadata()),
                new CatalogEdit.NoteDropped(dropped, false));
    }

    static Plan purge(DroppedTable dropped, CatalogView catalog) {
        var edits = new ArrayList<>(Purge.edits(load(dropped, catalog), catalog));
        edits.add(new CatalogEdit.NoteDropped(dropped, false));
        return new Plan.Edit(edits, List.of());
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
            if (dropped.uuid().equals(catalog.load(other).metadata().uuid())) {
                throw new GrowlerException(
                        SqlState.ALREADY_EXISTS,
                        "The dropped table %s is in the catalog again, as %s".formatted(dropped.id(), other));
            }
        }
        return catalog.loadDropped(dropped);
    }
}
