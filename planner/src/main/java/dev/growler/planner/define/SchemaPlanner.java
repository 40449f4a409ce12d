package dev.growler.planner.define;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.store.Namespaces;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateSchema;
import dev.growler.parser.ast.DropSchema;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.NameOrConstant;
import dev.growler.parser.ast.Property;
import dev.growler.parser.ast.SetSearchPath;
import dev.growler.parser.ast.Use;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.StoredRoutine;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;

/** CREATE SCHEMA, DROP SCHEMA, USE and SET search_path. */
public final class SchemaPlanner {
    /** DuckDB answers to these itself, so tables in them could not be read by their names. */
    private static final Set<String> RESERVED =
            Set.of(Scope.CATALOG, "information_schema", "pg_catalog", "system", "temp");

    private static final String LOCATION = "location";

    private SchemaPlanner() {}

    public static Plan plan(CreateSchema create, PlanContext context) {
        Name name = create.name();
        if (context.scope().findSchema(name.parts()).isPresent()) {
            if (create.ifNotExists()) {
                return Plan.Edit.skipped("Schema " + name + " already exists");
            }
            throw new GrowlerException(SqlState.ALREADY_EXISTS, "Schema " + name + " already exists").at(name.offset());
        }
        List<String> levels = Scope.withoutCatalog(name.parts(), 1);
        try {
            checkName(levels);
        } catch (GrowlerException e) {
            throw e.at(name.offset());
        }
        var edits = new ArrayList<CatalogEdit>();
        var stored = new ArrayList<String>();
        for (String level : levels) {
            stored.add(level);
            Optional<Namespace> existing = edits.isEmpty() ? context.catalog().findSchema(stored) : Optional.empty();
            if (existing.isPresent()) {
                stored = new ArrayList<>(List.of(existing.get().levels()));
            } else {
                Map<String, String> properties =
                        stored.size() == levels.size() ? properties(create, context) : Map.of();
                edits.add(new CatalogEdit.CreateSchema(Namespace.of(stored.toArray(String[]::new)), properties));
            }
        }
        return new Plan.Edit(edits, List.of());
    }

    public static Plan plan(DropSchema drop, PlanContext context) {
        if (drop.ifExists() && context.scope().findSchema(drop.name().parts()).isEmpty()) {
            return Plan.Edit.skipped("Schema " + drop.name() + " does not exist");
        }
        Namespace schema = context.scope().schema(drop.name());
        Namespace root = context.catalog().rootOf(schema);
        if (schema.equals(root)) {
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT, schema + " is a catalog, not a schema. DETACH lets go of it")
                    .at(drop.name().offset());
        } else if (schema.length() == root.length() + 1
                && Names.match(schema.level(root.length()), Namespaces.MAIN.toString())) {
            throw new GrowlerException(SqlState.INVALID_STATEMENT, "Cannot drop schema main: it is the default")
                    .at(drop.name().offset());
        }
        List<CatalogEdit> edits = removal(schema, context.catalog());
        if (edits.size() > 1 && !drop.cascade()) {
            throw new GrowlerException(
                            SqlState.SCHEMA_NOT_EMPTY,
                            "Cannot drop schema %s: it is not empty. Add CASCADE to drop what it holds"
                                    .formatted(schema))
                    .at(drop.name().offset());
        }
        return new Plan.Edit(edits, List.of());
    }

    public static Plan plan(Use use, PlanContext context) {
        List<String> parts = use.name().parts();
        boolean isCatalog = parts.size() == 1 && Names.match(parts.get(0), Scope.CATALOG);
        if (use.catalog()
                && !isCatalog
                && !(parts.size() == 1
                        && Names.find(parts.get(0), context.catalog().attached(), name -> name)
                                .isPresent())) {
            throw new GrowlerException(SqlState.UNKNOWN_OBJECT, "Catalog " + use.name() + " does not exist")
                    .at(use.name().offset());
        }
        return new Plan.Configure(
                context.settings().withSearchPath(List.of(isCatalog ? Namespaces.MAIN : usable(use.name(), context))));
    }

    public static Plan plan(SetSearchPath set, PlanContext context) {
        List<Name> names = set.values().stream()
                .flatMap(value -> schemaNames(value, context).stream())
                .toList();
        if (names.size() > 1 && !set.takesSeveral()) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT, "SET schema takes one schema. SET search_path takes several")
                    .at(names.get(1).offset());
        }
        return new Plan.Configure(context.settings()
                .withSearchPath(
                        names.isEmpty()
                                ? List.of(Namespaces.MAIN)
                                : names.stream()
                                        .map(name -> usable(name, context))
                                        .distinct()
                                        .toList()));
    }

    /** A text lists them as SQL would, with commas between. */
    private static List<Name> schemaNames(NameOrConstant value, PlanContext context) {
        if (value instanceof NameOrConstant.Bare bare) {
            return List.of(Name.of(bare.name()));
        }
        Span expression = ((NameOrConstant.Constant) value).expression();
        String text = context.constant(expression);
        var names = new ArrayList<Name>();
        int start = 0;
        for (Token token : Lexer.tokens(new Span(text + ",", 0))) {
            if (token.is(",")) {
                names.add(Arguments.tableName(
                        text.substring(start, token.offset()).strip(), expression.offset()));
                start = token.end();
            }
        }
        return text.isBlank()
                ? List.of()
                : names.isEmpty() ? List.of(new Name(List.of(text), expression.offset())) : names;
    }

    private static Namespace usable(Name name, PlanContext context) {
        Namespace schema = context.scope().schema(name);
        if (!context.catalog().rootOf(schema).isEmpty()) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot USE an attached catalog. Name it before its tables, or connect to it")
                    .at(name.offset());
        }
        return schema;
    }

    private static Map<String, String> properties(CreateSchema create, PlanContext context) {
        create.properties().forEach(item -> TableOptions.checkKnown(item, List.of(LOCATION, TableSettings.COMMENT)));
        Map<String, String> properties = context.constants(create.properties().stream()
                .map(item -> item.option()
                        ? new Property(
                                new Identifier(
                                        Names.fold(item.key().text()),
                                        item.key().offset()),
                                item.value())
                        : item)
                .toList());
        properties.computeIfPresent(LOCATION, (key, given) -> TableFolders.madeAbsolute(given));
        return properties;
    }

    private static List<CatalogEdit> removal(Namespace schema, CatalogView catalog) {
        var edits = new ArrayList<CatalogEdit>();
        catalog.schemasIn(schema).forEach(child -> edits.addAll(removal(child, catalog)));
        catalog.tablesIn(schema).forEach(table -> edits.add(new CatalogEdit.DropTable(table, false)));
        catalog.viewsIn(schema).forEach(view -> edits.add(new CatalogEdit.DropView(view)));
        StoredRoutine.allIn(schema, catalog).forEach(routine -> edits.addAll(routine.removal(catalog)));
        edits.add(new CatalogEdit.DropSchema(schema));
        return edits;
    }

    public static void checkName(List<String> levels) {
        if (RESERVED.contains(Names.fold(levels.get(0)))) {
            throw new GrowlerException(SqlState.INVALID_NAME, "The schema name " + levels.get(0) + " is reserved");
        }
        if (levels.stream().anyMatch(level -> level.isEmpty() || level.contains(".") || level.contains("\0"))) {
            throw new GrowlerException(
                    SqlState.INVALID_NAME,
                    "A schema's name cannot be empty, or hold a dot or a NUL: the catalog keeps dots between nested schemas");
        }
    }
}
