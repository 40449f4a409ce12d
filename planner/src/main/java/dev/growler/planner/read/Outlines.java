package dev.growler.planner.read;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.types.DuckRows;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Named;
import dev.growler.planner.context.Scope;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** Shows the catalog to DuckDB's {@code duckdb_tables()} and its kin, as empty tables and views. */
final class Outlines {
    private Outlines() {}

    static void define(Scope scope, Analyzer analyzer, Predicate<Named> alreadyDefined) {
        CatalogView catalog = scope.catalog();
        for (Namespace schema : catalog.schemasBelow(Namespace.empty())) {
            analyzer.defineSchema(Scope.path(schema));
            for (TableIdentifier table : catalog.tablesIn(schema)) {
                if (!alreadyDefined.test(new Named.StoredTable(table))) {
                    columns(table, scope).ifPresent(columns -> analyzer.defineOutline(Scope.path(table), columns));
                }
            }
            for (TableIdentifier view : catalog.viewsIn(schema)) {
                if (!alreadyDefined.test(new Named.StoredView(view))) {
                    analyzer.defineView(
                            Scope.path(view),
                            DuckRows.none(catalog.loadView(view).schema()));
                }
            }
        }
    }

    /** A table that cannot be read must not hide the others. */
    private static Optional<Sql> columns(TableIdentifier table, Scope scope) {
        try {
            return Optional.of(Sql.list(scope.load(table).schema().columns(), Outlines::column));
        } catch (GrowlerException e) {
            if (e.state() == SqlState.CANCELLED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static Sql column(Types.NestedField field) {
        return Sql.of(
                "? ? ?",
                Sql.name(field.name()),
                DuckTypes.of(field.type()),
                field.isRequired() ? Sql.of("NOT NULL") : Sql.EMPTY);
    }
}
