package dev.growler.planner.directory;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Directory;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.ViewTexts;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.rules.IdentityColumn;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.text.NameText;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewProperties;

public final class CatalogDirectory implements Directory {
    private final CatalogView catalog;
    private final Map<Schema, Namespace> namespaces = new LinkedHashMap<>();

    public CatalogDirectory(CatalogView catalog) {
        this.catalog = catalog;
        catalog.schemasBelow(Namespace.empty()).stream()
                .filter(schema -> !schema.equals(catalog.rootOf(schema)))
                .sorted(Comparator.comparing(schema -> nameOf(schema, catalog).catalog()))
                .forEach(schema -> namespaces.put(nameOf(schema, catalog), schema));
    }

    static Schema nameOf(Namespace schema, CatalogView catalog) {
        return catalog.rootOf(schema).isEmpty()
                ? new Schema(Scope.CATALOG, schema.toString())
                : new Schema(
                        schema.level(0),
                        schema.toString().substring(schema.level(0).length() + 1));
    }

    @Override
    public WarehouseFiles files() {
        return catalog.warehouseFiles();
    }

    @Override
    public List<Schema> schemas() {
        return List.copyOf(namespaces.keySet());
    }

    @Override
    public List<Table> tablesIn(Schema schema) {
        Namespace namespace = requireNonNull(namespaces.get(schema));
        Set<String> notes = catalog.schemaProperties(namespace).keySet();
        return Stream.concat(
                        catalog.tablesIn(namespace).stream()
                                .map(id -> new Table(
                                        schema,
                                        id.name(),
                                        notes.contains(Materialization.noteOf(id))
                                                ? Kind.MATERIALIZED_VIEW
                                                : Kind.TABLE)),
                        catalog.viewsIn(namespace).stream().map(id -> new Table(schema, id.name(), Kind.VIEW)))
                .sorted(Comparator.comparing(table -> Names.fold(table.name())))
                .toList();
    }

    @Override
    public Details details(Table table) {
        TableIdentifier id = TableIdentifier.of(requireNonNull(namespaces.get(table.schema())), table.name());
        try {
            if (table.kind() == Kind.VIEW) {
                ViewMetadata view = catalog.loadView(id);
                return details(
                        new TableRules(view.schema(), Map.of()),
                        List.of(),
                        view.properties(),
                        Optional.of(ViewTexts.queryOf(view)));
            }
            TableVersion stored = catalog.load(id);
            return details(
                    TableRules.of(stored.metadata()),
                    ConstraintListing.of(stored, catalog),
                    stored.metadata().properties(),
                    MaterializedView.of(stored).map(MaterializedView::query));
        } catch (GrowlerException e) {
            if (e.state() == SqlState.CANCELLED) {
                throw e;
            }
            return Details.NONE;
        }
    }

    private static Details details(
            TableRules rules, List<Rule> constraints, Map<String, String> properties, Optional<String> query) {
        return new Details(
                rules.schema().columns().stream()
                        .map(field -> column(field, rules))
                        .toList(),
                constraints,
                Optional.ofNullable(properties.get(ViewProperties.COMMENT)),
                query);
    }

    private static Column column(Types.NestedField field, TableRules rules) {
        return new Column(
                field.name(),
                typeName(field.type()),
                field.isOptional(),
                rules.defaultText(field),
                rules.generation(field).map(expression -> expression.shown(rules.schema())),
                rules.identity(field).map(IdentityColumn::mode),
                Optional.ofNullable(field.doc()));
    }

    /** The type that a query gives, which knows nothing of NOT NULL or of a fixed length. */
    private static String typeName(Type type) {
        return switch (type.typeId()) {
            case LIST -> typeName(type.asListType().elementType()) + "[]";
            case MAP ->
                "MAP(%s, %s)"
                        .formatted(
                                typeName(type.asMapType().keyType()),
                                typeName(type.asMapType().valueType()));
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> NameText.of(field.name()) + " " + typeName(field.type()))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            case GEOMETRY, GEOGRAPHY -> type.typeId().name();
            default -> DuckTypes.of(type).text();
        };
    }
}
