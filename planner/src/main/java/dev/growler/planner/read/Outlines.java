package dev.growler.planner.read;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.context.Probe;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.SupportedTables;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** Shows the catalog to DuckDB's {@code information_schema} and its kin, as schemas of empty tables. */
final class Outlines {
    private Outlines() {}

    static void define(CatalogView catalog, Probe probe, Predicate<TableIdentifier> alreadyDefined) {
        for (Namespace schema : catalog.schemasBelow(Namespace.empty())) {
            probe.defineSchema(Scope.path(schema));
            for (TableIdentifier table : catalog.tablesIn(schema)) {
                if (!alreadyDefined.test(table)) {
                    probe.defineOutline(
                            Scope.path(table),
                            Sql.list(
                                    SupportedTables.load(catalog, table)
                                            .schema()
                                            .columns(),
                                    Outlines::column));
                }
            }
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
