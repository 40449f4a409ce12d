package dev.growler.planner.context;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Resolves the names that users write, as seen from the current schema.
 *
 * @param further the schemas in which a bare name is looked for if the current one lacks it
 */
public record Scope(CatalogView catalog, Namespace current, List<Namespace> further) {
    /** What SQL calls the catalog. */
    public static final String CATALOG = "lake";

    private static final Pattern REF = Pattern.compile("(branch|tag)_(.+)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    public Scope(CatalogView catalog, Namespace current) {
        this(catalog, current, List.of());
    }

    /** The scope of what is being created, which is the current schema alone. */
    public Scope home() {
        return new Scope(catalog, current);
    }

    public Optional<Namespace> findSchema(List<String> parts) {
        return catalog.findSchema(withoutCatalog(parts, 1)).filter(schema -> !schema.isEmpty());
    }

    public Namespace schema(Name name) {
        return findSchema(name.parts())
                .orElseThrow(() -> unknownSchema(name.parts()).at(name.offset()));
    }

    /** Anything that a query can read under this name. */
    public Optional<Named> find(List<String> parts) {
        return findTable(parts)
                .<Named>map(Named.StoredTable::new)
                .or(() -> findView(parts).map(Named.StoredView::new))
                .or(() -> findMetadataTable(parts))
                .or(() -> findRef(parts));
    }

    public Optional<TableIdentifier> findTable(List<String> parts) {
        return findHolderOf(parts)
                .flatMap(schema -> catalog.findTable(schema, last(parts))
                        .or(() -> Optional.of(last(parts))
                                .filter(name -> !name.isEmpty())
                                .map(name -> TableIdentifier.of(schema, name))
                                .filter(catalog::adopt)));
    }

    public Optional<TableIdentifier> findView(List<String> parts) {
        return findHolderOf(parts).flatMap(schema -> catalog.findView(schema, last(parts)));
    }

    public Optional<Named.Ref> findRef(List<String> parts) {
        Matcher ref = REF.matcher(last(parts));
        return parts.size() > 1 && ref.matches()
                ? findTable(qualifier(parts))
                        .map(id -> new Named.Ref(
                                id, Names.match(ref.group(1), "branch"), ref.group(2), pathAsWritten(parts)))
                : Optional.empty();
    }

    /** The stored macro or type of this name. */
    public Optional<StoredRoutine> findRoutine(List<String> parts) {
        return (parts.size() == 1 ? Stream.concat(Stream.of(current), further.stream()) : findSchemaOf(parts).stream())
                .flatMap(schema -> StoredRoutine.find(last(parts), schema, catalog).stream())
                .findFirst();
    }

    public TableIdentifier tableName(Name name) {
        return findTable(name.parts())
                .orElseThrow(() -> wrongKind(name, "table").at(name.offset()));
    }

    public TableVersion table(Name name) {
        try {
            return load(tableName(name));
        } catch (GrowlerException e) {
            throw e.at(name.offset());
        }
    }

    public TableVersion load(TableIdentifier table) {
        return SupportedTables.check(catalog.load(table));
    }

    public TableIdentifier view(Name name) {
        return findView(name.parts()).orElseThrow(() -> wrongKind(name, "view").at(name.offset()));
    }

    /** The identifier for a new table or view, whose name must be free. */
    public TableIdentifier newName(Name name) {
        Namespace schema = findSchemaOf(name.parts())
                .orElseThrow(() -> unknownSchema(qualifier(name.parts())).at(name.offset()));
        home().find(name.parts())
                .filter(holder -> !(holder instanceof Named.OfTable))
                .ifPresent(holder -> {
                    throw new GrowlerException(
                                    SqlState.ALREADY_EXISTS,
                                    "There is already a %s called %s".formatted(kind(holder), name))
                            .at(name.offset());
                });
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
        return with(path(table.namespace()), table.name());
    }

    public GrowlerException unknownTable(List<String> parts) {
        return unknown("Table", parts);
    }

    private Optional<Named> findMetadataTable(List<String> parts) {
        String name = last(parts);
        int dollar = name.lastIndexOf('$');
        MetadataTableType type = MetadataTableType.from(name.substring(dollar + 1));
        List<String> table = dollar > 0 ? with(qualifier(parts), name.substring(0, dollar)) : qualifier(parts);
        if (dollar > 0 && Names.match(name.substring(dollar + 1), "properties")) {
            return findTable(table).map(id -> new Named.Properties(id, with(path(id.namespace()), name)));
        }
        if (type == null || table.isEmpty() || dollar == 0) {
            return Optional.empty();
        }
        return findTable(table)
                .map(id -> new Named.MetadataTable(
                        id, type, dollar > 0 ? with(path(id.namespace()), name) : pathAsWritten(parts)));
    }

    private static List<String> pathAsWritten(List<String> parts) {
        return path(Namespace.of(withoutCatalog(parts, 2).toArray(String[]::new)));
    }

    /** The schema that has a table or a view of this name, or else the one in which it would lie. */
    private Optional<Namespace> findHolderOf(List<String> parts) {
        if (parts.size() > 1 || further.isEmpty()) {
            return findSchemaOf(parts);
        }
        return Stream.concat(Stream.of(current), further.stream())
                .filter(schema -> catalog.findTable(schema, last(parts))
                        .or(() -> catalog.findView(schema, last(parts)))
                        .isPresent())
                .findFirst()
                .or(() -> findSchemaOf(parts));
    }

    private GrowlerException wrongKind(Name name, String wanted) {
        return find(name.parts())
                .map(other -> new GrowlerException(
                        SqlState.INVALID_STATEMENT, "%s is a %s, not a %s".formatted(name, kind(other), wanted)))
                .orElseGet(() -> unknown(wanted.equals("view") ? "View" : "Table", name.parts()));
    }

    private GrowlerException unknown(String kind, List<String> parts) {
        Optional<Namespace> home = findSchemaOf(parts);
        Optional<String> answer = home.flatMap(catalog::whyUnlisted);
        if (answer.isPresent()) {
            return new GrowlerException(
                    SqlState.UNKNOWN_TABLE,
                    kind + " " + String.join(".", parts)
                            + " does not exist, or the catalog does not show it to this user. " + answer.get());
        }
        if (home.stream().flatMap(this::contents).anyMatch(listed -> Names.match(listed.name(), last(parts)))) {
            return new GrowlerException(
                    SqlState.UNKNOWN_TABLE,
                    kind + " " + String.join(".", parts)
                            + " does not exist yet: its creation is under way, or was cut off and can be run again");
        }
        String hint = catalog.schemasBelow(Namespace.empty()).stream()
                .flatMap(this::contents)
                .filter(table -> Names.match(table.name(), last(parts)))
                .findFirst()
                .map(table -> ". Did you mean " + table + "?")
                .or(() -> home.map(schema -> Names.suggestion(
                        last(parts), contents(schema).map(TableIdentifier::name).toList())))
                .orElse(": there is no schema " + String.join(".", qualifier(parts)));
        return new GrowlerException(
                SqlState.UNKNOWN_TABLE, kind + " " + String.join(".", parts) + " does not exist" + hint);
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

    private Stream<TableIdentifier> contents(Namespace schema) {
        return Stream.concat(catalog.tablesIn(schema).stream(), catalog.viewsIn(schema).stream());
    }

    /** The schema in which a table of this name lies, or would. */
    public Optional<Namespace> findSchemaOf(List<String> table) {
        List<String> levels = withoutCatalog(qualifier(table), 0);
        // The current schema is in an attached catalog only for a view of that, whose names mean its own.
        List<String> path = levels.isEmpty()
                ? List.of(current.levels())
                : Stream.concat(Arrays.stream(catalog.rootOf(current).levels()), levels.stream())
                        .toList();
        return catalog.findSchema(path)
                .flatMap(schema -> schema.equals(catalog.rootOf(schema))
                        ? catalog.findSchema(with(path, Namespaces.MAIN.level(0)))
                        : Optional.of(schema));
    }

    private static String kind(Named named) {
        return named instanceof Named.StoredTable
                ? "table"
                : named instanceof Named.StoredView
                        ? "view"
                        : named instanceof Named.Ref ? "branch or tag" : "metadata table";
    }

    private static List<String> qualifier(List<String> parts) {
        return parts.subList(0, parts.size() - 1);
    }

    private static String last(List<String> parts) {
        return parts.get(parts.size() - 1);
    }

    private static List<String> with(List<String> parts, String next) {
        return Stream.concat(parts.stream(), Stream.of(next)).toList();
    }
}
