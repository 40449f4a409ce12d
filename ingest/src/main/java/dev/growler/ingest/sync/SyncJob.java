package dev.growler.ingest.sync;

import dev.growler.ingest.mirror.CopyPlanner;
import dev.growler.ingest.mirror.Mirror;
import dev.growler.ingest.mirror.SyncOptions;
import dev.growler.ingest.mirror.SyncPosition;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceTable;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;

/** What a SYNC works with. */
record SyncJob(Namespace schema, SyncOptions options, Database database, ChosenTables chosen, SyncSteps steps) {
    /** The chosen tables as they are defined now. */
    List<SourceTable> tables() {
        return chosen.in(database);
    }

    List<Mirror> mirrors(List<SourceTable> tables) {
        return steps.ask(context -> Mirror.all(schema, tables, options, context));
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
