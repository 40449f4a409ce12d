package dev.growler.executor.sync;

import dev.growler.common.database.Database;
import dev.growler.common.database.Export;
import dev.growler.common.database.RowSpool;
import dev.growler.common.database.SourceTable;
import dev.growler.planner.sync.CopyPlanner;
import dev.growler.planner.sync.Mark;
import dev.growler.planner.sync.Mirror;
import dev.growler.planner.sync.SyncOptions;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;

/** What a SYNC works with. */
record Job(Namespace schema, SyncOptions options, Database database, ChosenTables chosen, Steps steps) {
    /** The chosen tables as they are defined now. */
    List<SourceTable> tables() {
        return chosen.in(database);
    }

    List<Mirror> mirrors(List<SourceTable> tables) {
        return steps.ask(context -> Mirror.all(schema, tables, options, context));
    }

    /** Commits all of a table's rows, and gives the mirror as it then is. */
    Mirror copy(Mirror mirror, Export export, Mark mark) {
        try (var rows = new RowSpool(steps.scratch())) {
            Mirror read = mirror.with(export.read(mirror.afresh(), Optional.empty(), rows));
            steps.load(List.of(context -> CopyPlanner.whole(read, rows, mark, options, context)));
            return read.marked(mark);
        }
    }
}
