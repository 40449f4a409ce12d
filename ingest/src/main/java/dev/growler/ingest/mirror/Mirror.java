package dev.growler.ingest.mirror;

import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.ingest.load.LoadContext;
import dev.growler.planner.context.Scope;
import dev.growler.planner.statement.PlanContext;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A source's table, and the state of the table that mirrors it.
 *
 * @param mark empty if it does not exist, or has been truncated
 */
public record Mirror(SourceTable source, TableIdentifier table, Optional<SyncPosition> mark) {
    /** The property by which SYNC knows its tables. It names the source's. */
    static final String PROPERTY = "growler.sync.table";

    /** Refuses names that collide, and tables that SYNC did not create. */
    public static List<Mirror> all(
            Namespace schema, List<SourceTable> sources, SyncOptions options, LoadContext context) {
        var taken = new HashMap<>(Map.of(SyncState.tableIn(schema, context).name(), "Growler's own table"));
        for (SourceTable source : sources) {
            String other = taken.put(Names.fold(source.name()), source.fullName());
            if (other != null) {
                throw new GrowlerException(
                        SqlState.ALREADY_EXISTS,
                        "Both %s and %s would be %s.%s. Choose one with the option tables, and sync the other into another schema"
                                .formatted(other, source.fullName(), schema, source.name()));
            }
            new MirrorColumns(source, options.normalize()).checkNames();
        }
        return sources.stream()
                .map(source -> of(schema, source, options, context))
                .toList();
    }

    public Mirror with(SourceTable other) {
        return new Mirror(other, table, mark);
    }

    public Mirror marked(SyncPosition other) {
        return new Mirror(source, table, Optional.of(other));
    }

    /** For a fresh copy, whose documents may have other fields. */
    public SourceTable afresh() {
        return source.shape() == SourceTable.Shape.FIELDS ? source.withFields(List.of()) : source;
    }

    static Optional<TableVersion> find(TableIdentifier table, PlanContext context) {
        return context.scope().findTable(Scope.path(table)).map(context.scope()::load);
    }

    private static Mirror of(Namespace schema, SourceTable source, SyncOptions options, LoadContext context) {
        var wanted = TableIdentifier.of(schema, source.name());
        Optional<TableVersion> stored = find(wanted, context);
        stored.ifPresent(table -> checkOwn(table, source));
        boolean takesApart = source.shape() == SourceTable.Shape.DOCUMENTS && options.normalize();
        return new Mirror(
                takesApart ? source.withFields(fields(stored)) : source,
                stored.map(TableVersion::id).orElse(wanted),
                SyncPosition.in(LoadRecords.of(stored, options.force())));
    }

    private static void checkOwn(TableVersion table, SourceTable source) {
        String mirrored = table.metadata().properties().get(PROPERTY);
        if (!source.fullName().equals(mirrored)) {
            throw new GrowlerException(
                    SqlState.ALREADY_EXISTS,
                    "Cannot sync %s into %s, which %s. Drop or rename that, or choose another schema"
                            .formatted(
                                    source.fullName(),
                                    table.id(),
                                    mirrored == null ? "SYNC did not create" : "mirrors " + mirrored));
        }
    }

    private static List<SourceColumn> fields(Optional<TableVersion> stored) {
        return stored.stream()
                .flatMap(table -> table.schema().columns().stream())
                .filter(column -> !MirrorColumns.ADDED.contains(column.name()))
                .map(column -> new SourceColumn(
                        column.name(), "", DuckTypes.of(column.type()).text()))
                .toList();
    }
}
