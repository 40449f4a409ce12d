package dev.growler.executor.duck;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The schemas, views and tables that a connection's workspaces have made in DuckDB, and that are still there. */
public final class WorkspaceObjects {
    private static final List<String> MAIN = Scope.path(Namespaces.MAIN);

    /** Copying a tiny table takes about as long as this many queries save by it. */
    private static final int USES_BEFORE_COPY = 4;

    /** What a view stands for, and how often it has been asked for as that. */
    private record View(String query, Optional<TableVersion> tinyTable, int uses) {
        /** Metadata that has been read again counts as another version. */
        boolean shows(TableVersion table) {
            return tinyTable
                    .filter(shown -> shown.metadata().equals(table.metadata())
                            && Objects.equals(shown.snapshot(), table.snapshot())
                            && shown.schema().sameSchema(table.schema()))
                    .isPresent();
        }
    }

    private final Duck duck;
    private final Map<List<String>, Sql> drops = new LinkedHashMap<>();
    private final Map<List<String>, View> views = new HashMap<>();
    private List<List<String>> searched = List.of(MAIN);

    public WorkspaceObjects(Duck duck) {
        this.duck = duck;
    }

    /** Has DuckDB look for bare names in these schemas, which outlive the statement. It is called between statements. */
    public void search(List<List<String>> schemas) {
        if (!searched.equals(schemas)) {
            Sql created = Sql.join(
                    "; ",
                    schemas.stream()
                            .map(schema -> Sql.of("CREATE SCHEMA IF NOT EXISTS ?", Sql.name(schema)))
                            .toList());
            dropAll(
                    schemas.size() == 1
                            ? Sql.of("?; USE ?", created, Sql.name(schemas.get(0)))
                            : Sql.of(
                                    "?; SET search_path = ?",
                                    created,
                                    Sql.string(Sql.join(
                                                    ",",
                                                    schemas.stream()
                                                            .map(Sql::name)
                                                            .toList())
                                            .text())));
            searched = schemas;
        }
    }

    List<String> searched() {
        return searched.stream().flatMap(List::stream).toList();
    }

    void defineSchema(List<String> name) {
        List<String> key = Names.fold(name);
        boolean exists = drops.containsKey(key)
                || List.of(List.of("temp", "main"), MAIN).contains(key)
                || searched.stream().map(Names::fold).anyMatch(key::equals);
        if (name.size() > 1 && !exists) {
            defineSchema(name.subList(0, name.size() - 1));
            make(
                    Sql.of("CREATE SCHEMA IF NOT EXISTS ?", Sql.name(name)),
                    key,
                    Sql.of("DROP SCHEMA IF EXISTS ? CASCADE", Sql.name(name)));
        }
    }

    /**
     * DuckDB binds the query wherever the view is used, and not before. Given a tiny table, the view reads a copy in
     * memory after a few uses, as opening the file would take most of a query's time.
     */
    void defineView(List<String> name, Sql query, Optional<TableVersion> tinyTable) {
        List<String> key = Names.fold(name);
        View earlier = views.remove(key);
        boolean isSame = earlier != null
                && earlier.query().equals(query.text())
                && tinyTable.map(earlier::shows).orElse(earlier.tinyTable().isEmpty());
        int uses = isSame ? Math.min(requireNonNull(earlier).uses(), USES_BEFORE_COPY) + 1 : 1;
        if (!isSame) {
            createView(name, query);
        } else if (uses == USES_BEFORE_COPY && tinyTable.isPresent()) {
            List<String> copy = List.of("temp", "main", RowAddress.HIDDEN + "_copy" + Sql.name(key));
            define(copy, Sql.of("CREATE OR REPLACE TEMP TABLE ? AS ?", Sql.name(copy), query), Sql.of("TABLE"));
            createView(name, Sql.of("FROM ?", Sql.name(copy)));
        }
        views.put(key, new View(query.text(), tinyTable, uses));
    }

    /** Whether the view of this folded name reads a copy of that very version. */
    boolean hasCopy(List<String> name, TableVersion table) {
        View view = views.get(name);
        return view != null && view.uses() >= USES_BEFORE_COPY && view.shows(table);
    }

    private void createView(List<String> name, Sql query) {
        Sql kind = name.get(0).equals("temp") ? Sql.of("TEMP VIEW") : Sql.of("VIEW");
        define(
                name,
                Sql.of("CREATE OR REPLACE ? ? WITH (DEFER_BINDING) AS ?", kind, Sql.name(name), query),
                Sql.of("VIEW"));
    }

    void define(List<String> name, Sql create, Sql kind) {
        defineSchema(name.subList(0, name.size() - 1));
        // A table and a schema may have one name.
        List<String> key =
                Stream.concat(Names.fold(name).stream(), Stream.of("")).toList();
        make(create, key, Sql.of("DROP ? IF EXISTS ?", kind, Sql.name(name)));
    }

    /** A macro or a type may have the name of a table. */
    void defineRoutine(List<String> name, Sql create, Sql kind) {
        defineSchema(name.subList(0, name.size() - 1));
        make(
                create,
                Stream.concat(Names.fold(name).stream(), Stream.of("", kind.text()))
                        .toList(),
                Sql.of("DROP ? IF EXISTS ?", kind, Sql.name(name)));
    }

    /** The folded names of the views. */
    Set<List<String>> views() {
        return Set.copyOf(views.keySet());
    }

    int count() {
        return drops.size();
    }

    /** Drops them, the latest first, and runs one more statement in the same call. */
    void dropAll(Sql next) {
        var statements = new ArrayList<>(drops.values());
        Collections.reverse(statements);
        if (!next.text().isEmpty()) {
            statements.add(next);
        }
        views.clear();
        if (!statements.isEmpty()) {
            duck.finish(Sql.join("; ", statements));
        }
        drops.clear();
    }

    /** For after a rollback, which has taken them. */
    void forget() {
        drops.clear();
        views.clear();
    }

    /** The drop is noted first, as a cancelled statement may still have taken effect. */
    private void make(Sql create, List<String> key, Sql drop) {
        drops.put(key, drop);
        duck.run(create);
    }
}
