package dev.growler.planner.show;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.store.Namespaces;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.ast.Show;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.StoredRoutine;
import dev.growler.planner.directory.CatalogDirectory;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.report.Listing;
import dev.growler.planner.statement.PlanContext;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** SHOW CATALOGS, SCHEMAS, TABLES and their like. None of them loads a table. */
public final class ShowPlanner {
    private ShowPlanner() {}

    public static Plan plan(Show show, PlanContext context) {
        Listing listing = switch (show.subject()) {
            case CATALOGS -> names(Stream.concat(Stream.of(Scope.CATALOG), context.catalog().attached().stream()));
            case SCHEMAS ->
                names(context.catalog().schemasBelow(parent(show, context)).stream()
                        .filter(schema -> context.catalog()
                                .rootOf(schema)
                                .equals(context.catalog().rootOf(parent(show, context))))
                        .map(Namespace::toString));
            case TABLES -> tables(show, context);
            case VIEWS ->
                names(context.catalog().viewsIn(schema(show, context)).stream().map(TableIdentifier::name));
            case ALL_TABLES -> allTables(context);
            case MACROS -> routines(RoutineKind.MACRO, show, context);
            case TYPES -> routines(RoutineKind.TYPE, show, context);
        };
        return show.like()
                .<Plan>map(pattern -> new Plan.Select(Read.of(Sql.of(
                        "? WHERE name ILIKE ? ESCAPE '\\'", Sql.of("FROM (?)", listing.query()), Sql.string(pattern)))))
                .orElseGet(listing::plan);
    }

    private static Namespace parent(Show show, PlanContext context) {
        return listable(
                show.in()
                        .filter(name -> !isCatalog(name))
                        .map(context.scope()::schema)
                        .orElse(Namespace.empty()),
                context);
    }

    private static Listing tables(Show show, PlanContext context) {
        Stream<String> stored =
                contents(schema(show, context), context.catalog()).map(TableIdentifier::name);
        return names(
                show.in().isPresent() ? stored : Stream.concat(stored, context.analyzer().temporaryTables().stream()));
    }

    private static Listing routines(RoutineKind kind, Show show, PlanContext context) {
        var listing = new Listing("name", "definition");
        StoredRoutine.allIn(schema(show, context), context.catalog()).stream()
                .filter(routine -> routine.kind() == kind)
                .forEach(routine -> listing.add(routine.name(), routine.definition()));
        return listing;
    }

    private static Listing allTables(PlanContext context) {
        var listing = new Listing("database", "schema", "name");
        var directory = new CatalogDirectory(context.catalog());
        directory.schemas().stream()
                .flatMap(schema -> directory.tablesIn(schema).stream())
                .sorted(Comparator.comparing(table -> Names.fold(String.join(
                        ".", table.schema().catalog(), table.schema().name(), table.name()))))
                .forEach(table ->
                        listing.add(table.schema().catalog(), table.schema().name(), table.name()));
        context.analyzer().temporaryTables().forEach(name -> listing.add("temp", "main", name));
        return listing;
    }

    private static Namespace schema(Show show, PlanContext context) {
        return listable(
                show.in()
                        .filter(name -> !isCatalog(name))
                        .map(context.scope()::schema)
                        .map(schema -> schema.equals(context.catalog().rootOf(schema))
                                ? Namespace.of(schema.level(0), Namespaces.MAIN.level(0))
                                : schema)
                        .orElse(context.scope().current()),
                context);
    }

    private static Namespace listable(Namespace schema, PlanContext context) {
        context.catalog().whyUnlisted(schema).ifPresent(answer -> {
            throw new GrowlerException(
                    SqlState.NOT_PERMITTED,
                    "The catalog does not allow this user to list " + (schema.isEmpty() ? "its schemas" : schema) + ". "
                            + answer);
        });
        return schema;
    }

    /** As in DuckDB and Spark, views are listed among the tables. */
    private static Stream<TableIdentifier> contents(Namespace schema, CatalogView catalog) {
        return Stream.concat(catalog.tablesIn(schema).stream(), catalog.viewsIn(schema).stream());
    }

    private static Listing names(Stream<String> names) {
        var listing = new Listing("name");
        names.sorted(Comparator.comparing(Names::fold)).forEach(listing::add);
        return listing;
    }

    private static boolean isCatalog(Name name) {
        return Names.match(name.toString(), Scope.CATALOG);
    }
}
