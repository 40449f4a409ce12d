package dev.growler.planner.read;

import dev.growler.catalog.storage.PackedProperty;
import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Secrets;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Named;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.report.Listing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.PropertyUtil;

/** The tables and views that one statement has been found to name. Each table is declared to DuckDB as a stand-in. */
final class Relations {
    private final Scope scope;
    private final Analyzer analyzer;
    private final Function<TableIdentifier, Sql> views;
    private final Map<String, Relation> byMarker = new LinkedHashMap<>();
    private final Map<List<String>, Sql> viewBodies = new LinkedHashMap<>();
    private final Map<List<String>, Named> taken = new HashMap<>();
    private final List<Runnable> viewChecks = new ArrayList<>();
    private boolean hasListing;

    /** The function gives a view's query, having declared whatever that reads. */
    Relations(Scope scope, Analyzer analyzer, Function<TableIdentifier, Sql> views) {
        this.scope = scope;
        this.analyzer = analyzer;
        this.views = views;
    }

    Collection<Relation> all() {
        return byMarker.values();
    }

    Optional<Relation> find(String marker) {
        return Optional.ofNullable(byMarker.get(marker));
    }

    void noteListing() {
        hasListing = true;
    }

    boolean hasListing() {
        return hasListing;
    }

    List<TableIdentifier> views() {
        return taken.values().stream()
                .flatMap(named -> named instanceof Named.StoredView view ? Stream.of(view.id()) : Stream.empty())
                .sorted(Comparator.comparing(TableIdentifier::toString))
                .toList();
    }

    boolean isDeclared(Named named) {
        return taken.containsKey(Names.fold(named.path()));
    }

    /** Declares something under its own name, and tells whether that was news. */
    boolean declare(Named named) {
        Named holder = taken.get(Names.fold(named.path()));
        if (holder != null && !holder.equals(named) && !(named instanceof Named.MetadataTable)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot read both %s and %s in one statement: their names differ only in case"
                            .formatted(String.join(".", holder.path()), String.join(".", named.path())));
        }
        if (holder != null) {
            return false;
        }
        List<List<String>> names = namesOf(named.path());
        if (named instanceof Named.StoredTable table) {
            add(names, new Contents.Stored(scope.load(table.id()), false));
        } else if (named instanceof Named.MetadataTable metadata) {
            add(names, Contents.Computed.metadataTable(scope.load(metadata.table()), metadata.type()));
        } else if (named instanceof Named.Ref ref) {
            add(names, new Contents.Stored(ref.load(scope), false));
        } else if (named instanceof Named.Properties properties) {
            noteListing();
            names.forEach(name -> analyzer.defineView(name, propertiesOf(scope.load(properties.table()))));
        } else if (named instanceof Named.StoredView view) {
            Sql query = views.apply(view.id());
            // Any other view forgets the catalog in its names, and a temporary table could then hide what it reads.
            List<String> body = List.of("temp", "main", RowAddress.HIDDEN + "_view" + taken.size());
            analyzer.defineView(body, query);
            viewBodies.put(body, query);
            names.forEach(name -> analyzer.defineView(name, Sql.of("FROM ?", Sql.name(body))));
        }
        taken.put(Names.fold(named.path()), named);
        return true;
    }

    /** Declares rows under their marker, a name that the user cannot have written. */
    Relation declareHidden(Contents contents) {
        return add(List.of(List.of("temp", "main", nextMarker())), contents);
    }

    void postpone(Runnable viewCheck) {
        viewChecks.add(viewCheck);
    }

    /** Runs the checks of views that have been postponed, innermost first, and tells whether there were any. */
    boolean checkViews() {
        List<Runnable> due = List.copyOf(viewChecks);
        viewChecks.clear();
        due.forEach(Runnable::run);
        return !due.isEmpty();
    }

    /** Puts the stand-ins back, after the views have been given real scans. */
    void restore() {
        byMarker.values().forEach(this::define);
    }

    /** Asks a question while the views, too, are stand-ins. */
    <T> T withoutViewQueries(Supplier<T> question) {
        return withViewQueries(
                (body, query) -> Relation.standIn(analyzer.describe(Read.of(Sql.of("FROM ?", Sql.name(body)))), "view"),
                question);
    }

    Collection<Sql> viewQueries() {
        return viewBodies.values();
    }

    /** Asks a question while each view has another query, which is made from the name of its body and its own query. */
    <T> T withViewQueries(BiFunction<List<String>, Sql, Sql> other, Supplier<T> question) {
        viewBodies.forEach((body, query) -> analyzer.defineView(body, other.apply(body, query)));
        T answer = question.get();
        viewBodies.forEach(analyzer::defineView);
        return answer;
    }

    private static Sql propertiesOf(TableVersion table) {
        var listing = new Listing("key", "value");
        var properties = new TreeMap<>(
                PropertyUtil.filterProperties(table.metadata().properties(), key -> !PackedProperty.isChunk(key)));
        properties.put(
                TableProperties.FORMAT_VERSION, String.valueOf(table.metadata().formatVersion()));
        properties.forEach((key, value) -> listing.add(key, Secrets.shown(key, value)));
        return listing.query();
    }

    private List<List<String>> namesOf(List<String> path) {
        List<String> schema = path.subList(0, path.size() - 1);
        if (schema.size() <= 2) {
            return List.of(path);
        }
        String table = path.get(path.size() - 1);
        // DuckDB cannot search a nested schema, and JDBC tools quote its whole name as one.
        var names = new LinkedHashSet<>(List.of(
                path, List.of(Scope.CATALOG, String.join(".", schema.subList(1, schema.size())), table)));
        if (scope.catalog().attached().contains(schema.get(1))) {
            String inner = String.join(".", schema.subList(2, schema.size()));
            names.add(List.of(Scope.CATALOG, schema.get(1), inner, table));
            if (Names.match(inner, Namespaces.MAIN.toString())) {
                names.add(List.of(Scope.CATALOG, schema.get(1), table));
            }
        }
        return List.copyOf(names);
    }

    private Relation add(List<List<String>> names, Contents contents) {
        var relation = new Relation(nextMarker(), names, contents);
        define(relation);
        byMarker.put(relation.marker(), relation);
        return relation;
    }

    private void define(Relation relation) {
        relation.names().forEach(name -> analyzer.defineView(name, relation.standIn()));
    }

    private String nextMarker() {
        return RowAddress.HIDDEN + "_table" + byMarker.size() + "_";
    }
}
