package dev.growler.ingest.sync;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.Migration;
import dev.growler.common.GrowlerException;
import dev.growler.ingest.mirror.CopyPlanner;
import dev.growler.ingest.mirror.Mirror;
import dev.growler.ingest.mirror.SyncOptions;
import dev.growler.ingest.mirror.SyncPosition;
import dev.growler.ingest.mirror.SyncState;
import dev.growler.planner.plan.Plan;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** What a SYNC works with. */
record SyncJob(Namespace schema, SyncOptions options, Database database, ChosenTables chosen, SyncSteps steps) {
    /** The chosen tables as they are defined now. */
    List<SourceTable> tables() {
        return chosen.in(database);
    }

    List<Mirror> mirrors(List<SourceTable> tables) {
        return steps.ask(context -> Mirror.all(schema, tables, options, context));
    }

    /** False too for a table that can have no mirror. */
    boolean isCopied(SourceTable table) {
        try {
            return mirrors(List.of(table)).get(0).mark().isPresent();
        } catch (GrowlerException e) {
            steps.checkCancelled();
            return false;
        }
    }

    /** Takes the positions of an earlier format into the tables' metadata. A quiet mirror has no other commit that would. */
    void migrate() {
        List<TableIdentifier> own =
                mirrors(tables()).stream().map(Mirror::table).toList();
        steps.ask(context -> Stream.concat(own.stream(), Stream.of(SyncState.tableIn(schema, context)))
                        .flatMap(table -> context.catalog().findTable(schema, table.name()).stream())
                        .filter(table ->
                                Migration.isDue(context.catalog().load(table).metadata()))
                        .toList())
                .forEach(table ->
                        steps.commit(context -> Plan.Edit.of(new CatalogEdit.ChangeTable(table, new Migration()))));
    }

    /** Commits all of a table's rows, and gives the mirror as it then is. */
    Mirror copy(Mirror mirror, Export export, SyncPosition mark) {
        try (var rows = new RowSpool(steps.scratch())) {
            Mirror read = mirror.with(export.read(mirror.afresh(), Optional.empty(), rows));
            steps.load(List.of(context -> CopyPlanner.whole(read, rows, mark, options, context)));
            return read.marked(mark);
        }
    }
}
