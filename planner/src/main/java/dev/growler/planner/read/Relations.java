package dev.growler.planner.read;

import dev.growler.catalog.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Probe;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.SupportedTables;
import dev.growler.planner.plan.RowAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/** The tables that one statement has been found to name. Each is declared to DuckDB as a stand-in. */
final class Relations {
    private final Scope scope;
    private final Probe probe;
    private final Map<String, Relation> byMarker = new LinkedHashMap<>();
    private final Map<List<String>, TableIdentifier> taken = new HashMap<>();

    Relations(Scope scope, Probe probe) {
        this.scope = scope;
        this.probe = probe;
    }

    Collection<Relation> all() {
        return byMarker.values();
    }

    Optional<Relation> find(String marker) {
        return Optional.ofNullable(byMarker.get(marker));
    }

    boolean isDeclared(TableIdentifier table) {
        return taken.containsKey(Names.fold(Scope.path(table)));
    }

    /** Declares a table under its own name, and tells whether that was news. */
    boolean declare(TableIdentifier table) {
        List<String> name = Scope.path(table);
        TableIdentifier holder = taken.get(Names.fold(name));
        if (holder != null && !holder.equals(table)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot read both %s and %s in one statement: their names differ only in case"
                            .formatted(holder, table));
        }
        if (holder != null) {
            return false;
        }
        var names = new LinkedHashSet<>(List.of(name));
        if (Names.match(table.namespace().toString(), scope.current().toString())) {
            names.add(Stream.concat(Scope.searched(table.namespace()).stream(), Stream.of(table.name()))
                    .toList());
        }
        add(List.copyOf(names), SupportedTables.load(scope.catalog(), table), false);
        taken.put(Names.fold(name), table);
        return true;
    }

    /** Declares a table under a name that the user cannot have written. */
    Relation declareHidden(TableVersion table, boolean addressed) {
        return add(List.of(List.of("temp", "main", nextMarker())), table, addressed);
    }

    /** Puts the stand-ins back, after the views have been given real scans. */
    void restore() {
        byMarker.values().forEach(this::define);
    }

    private Relation add(List<List<String>> names, TableVersion table, boolean addressed) {
        var relation = new Relation(nextMarker(), names, table, addressed);
        define(relation);
        byMarker.put(relation.marker(), relation);
        return relation;
    }

    private void define(Relation relation) {
        relation.names().forEach(name -> probe.defineView(name, relation.standIn()));
    }

    private String nextMarker() {
        return RowAddress.HIDDEN + "_table" + byMarker.size();
    }
}
