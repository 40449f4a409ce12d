package dev.growler.planner.show;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Show;
import dev.growler.planner.context.PlanContext;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** SHOW CATALOGS, SCHEMAS and TABLES. None of them loads a table. */
public final class ShowPlanner {
    private ShowPlanner() {}

    public static Plan plan(Show show, PlanContext context) {
        Listing listing = switch (show.subject()) {
            case CATALOGS -> names(Stream.of(Scope.CATALOG));
            case SCHEMAS ->
                names(context.catalog().schemasBelow(parent(show, context)).stream()
                        .map(Namespace::toString));
            case TABLES -> tables(show, context);
            case ALL_TABLES -> allTables(context);
        };
        return show.like()
                .<Plan>map(pattern -> new Plan.Select(Read.of(Sql.of(
                        "? WHERE name ILIKE ? ESCAPE '\\'", Sql.of("FROM (?)", listing.query()), Sql.string(pattern)))))
                .orElseGet(listing::plan);
    }

    private static Namespace parent(Show show, PlanContext context) {
        return show.in()
                .filter(name -> !isCatalog(name))
                .map(context.scope()::schema)
                .orElse(Namespace.empty());
    }

    private static Listing tables(Show show, PlanContext context) {
        Namespace schema = show.in()
                .filter(name -> !isCatalog(name))
                .map(context.scope()::schema)
                .orElse(context.scope().current());
        Stream<String> stored = context.catalog().tablesIn(schema).stream().map(TableIdentifier::name);
        return names(
                show.in().isPresent() ? stored : Stream.concat(stored, context.probe().temporaryTables().stream()));
    }

    private static Listing allTables(PlanContext context) {
        var listing = new Listing("database", "schema", "name");
        context.catalog().allTables().stream()
                .sorted(Comparator.comparing(table -> Names.fold(table.toString())))
                .forEach(table -> listing.add(Scope.CATALOG, table.namespace().toString(), table.name()));
        context.probe().temporaryTables().forEach(name -> listing.add("temp", "main", name));
        return listing;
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
