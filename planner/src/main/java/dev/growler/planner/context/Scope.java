package dev.growler.planner.context;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Resolves the names that users write, as seen from the current schema. */
public record Scope(CatalogView catalog, Namespace current) {
    /** What SQL calls the catalog. */
    public static final String CATALOG = "lake";

    public Optional<Namespace> findSchema(List<String> parts) {
        return catalog.findSchema(withoutCatalog(parts, 1)).filter(schema -> !schema.isEmpty());
    }

    public Namespace schema(Name name) {
        return findSchema(name.parts())
                .orElseThrow(() -> unknownSchema(name.parts()).at(name.offset()));
    }

    public Optional<TableIdentifier> findTable(List<String> parts) {
        return findSchemaOf(parts).flatMap(schema -> catalog.findTable(schema, parts.get(parts.size() - 1)));
    }

    public TableVersion table(Name name) {
        try {
            return SupportedTables.load(catalog, findTable(name.parts()).orElseThrow(() -> unknownTable(name.parts())));
        } catch (GrowlerException e) {
            throw e.at(name.offset());
        }
    }

    /** The identifier that a new table of this name would have. */
    public TableIdentifier newTable(Name name) {
        Namespace schema = findSchemaOf(name.parts())
                .orElseThrow(() -> unknownSchema(qualifier(name.parts())).at(name.offset()));
        return TableIdentifier.of(schema, name.last());
    }

    /** A schema's levels, without the catalog's name before them, as long as some levels remain. */
    public static List<String> withoutCatalog(List<String> parts, int remaining) {
        return parts.size() > remaining && Names.match(parts.get(0), CATALOG) ? parts.subList(1, parts.size()) : parts;
    }

    /** The name in DuckDB of the schema in which it looks for bare names. It cannot search a nested one. */
    public static List<String> searched(Namespace schema) {
        return List.of(CATALOG, schema.toString());
    }

    public static List<String> path(Namespace schema) {
        return Stream.concat(Stream.of(CATALOG), Arrays.stream(schema.levels())).toList();
    }

    public static List<String> path(TableIdentifier table) {
        return Stream.concat(path(table.namespace()).stream(), Stream.of(table.name()))
                .toList();
    }

    public GrowlerException unknownTable(List<String> parts) {
        String name = parts.get(parts.size() - 1);
        List<TableIdentifier> tables = catalog.allTables();
        String hint = tables.stream()
                .filter(table -> Names.match(table.name(), name))
                .findFirst()
                .map(table -> ". Did you mean " + table + "?")
                .or(() -> findSchemaOf(parts)
                        .map(schema -> Names.suggestion(
                                name,
                                catalog.tablesIn(schema).stream()
                                        .map(TableIdentifier::name)
                                        .toList())))
                .orElse(": there is no schema " + String.join(".", qualifier(parts)));
        return new GrowlerException(
                SqlState.UNKNOWN_TABLE, "Table " + String.join(".", parts) + " does not exist" + hint);
    }

    private GrowlerException unknownSchema(List<String> parts) {
        String name = String.join(".", parts);
        String hint = Names.suggestion(
                name,
                catalog.schemasBelow(Namespace.empty()).stream()
                        .map(Namespace::toString)
                        .toList());
        return new GrowlerException(
                SqlState.UNKNOWN_SCHEMA,
                "Schema " + name + " does not exist" + (hint.isEmpty() ? ": CREATE SCHEMA makes one" : hint));
    }

    private Optional<Namespace> findSchemaOf(List<String> table) {
        List<String> levels = withoutCatalog(qualifier(table), 0);
        return catalog.findSchema(levels.isEmpty() ? List.of(current.levels()) : levels);
    }

    private static List<String> qualifier(List<String> table) {
        return table.subList(0, table.size() - 1);
    }
}
