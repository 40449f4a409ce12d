package dev.growler.ingest.sync;

import dev.growler.common.Sql;
import dev.growler.ingest.load.OptionValues;
import dev.growler.ingest.mirror.SyncOptions;
import dev.growler.ingest.mirror.TableChoice;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.planner.report.Report;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.util.List;

/** DISCOVER: a row for each column of a database's tables. */
public final class Discovery {
    private record Request(DatabaseAddress source, TableChoice tables) {}

    private Discovery() {}

    public static Sql of(SourceStatement.Discover discover, SyncSteps steps) {
        Request request = steps.ask(context -> {
            var values = new OptionValues(
                    "DISCOVER", discover.options(), List.of("tables", "user", "password"), key -> false, context);
            return new Request(SyncOptions.address(discover.source(), values, context), TableChoice.of(values));
        });
        var report = new Report(
                Report.text("schema_name"),
                Report.text("table_name"),
                Report.text("column_name"),
                Report.text("source_type"),
                Report.text("column_type"),
                Report.number("key_position"));
        try (Database database = steps.connect(request.source())) {
            request.tables().in(database).forEach(table -> add(database.sampled(table), report));
        }
        return report.query();
    }

    /** A key that is not stored is declared as the column that it is made of. */
    private static void add(SourceTable table, Report report) {
        List<String> key = table.key().stream()
                .map(table.columns()::get)
                .map(column -> column.isStored() ? column.name() : column.declared())
                .toList();
        table.columns().stream()
                .filter(SourceColumn::isStored)
                .forEach(column -> report.add(
                        table.schema(),
                        table.name(),
                        column.name(),
                        column.declared(),
                        column.type(),
                        key.contains(column.name()) ? Long.valueOf(key.indexOf(column.name()) + 1L) : null));
    }
}
