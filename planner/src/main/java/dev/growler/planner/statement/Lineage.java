package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.derived.MaterializedView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Which tables the materialized views of the first catalog are computed from. */
public final class Lineage {
    private final PlanContext context;
    private final Map<TableIdentifier, List<TableIdentifier>> tables = new HashMap<>();

    public Lineage(PlanContext context) {
        this.context = context;
    }

    /** The tables and materialized views that it reads, itself or through views. Only its last refresh tells of those within macros. */
    public List<TableIdentifier> sourcesOf(MaterializedView view) {
        return tables.computeIfAbsent(view.id(), id -> {
            var found = new ArrayList<>(ViewSources.of(view, context));
            view.lastRefresh()
                    .filter(record -> record.definitions().stream().anyMatch(used -> !used.isView()))
                    .ifPresent(record -> record.tables()
                            .forEach(table ->
                                    context.scope().findTable(table.path()).ifPresent(found::add)));
            for (int i = 0; i < found.size(); i++) {
                if (isPlainView(found.get(i))) {
                    ViewSources.of(found.get(i), context).stream()
                            .filter(source -> !found.contains(source))
                            .forEach(found::add);
                }
            }
            return found.stream()
                    .distinct()
                    .filter(source -> !isPlainView(source))
                    .toList();
        });
    }

    /** The views with all that they depend on, each after those that it reads. */
    public List<MaterializedView> upTo(List<MaterializedView> views) {
        var ordered = new LinkedHashMap<TableIdentifier, MaterializedView>();
        views.forEach(view -> visit(view, new ArrayList<>(), ordered));
        return List.copyOf(ordered.values());
    }

    /** The views that depend on one of these tables, however indirectly. */
    public List<MaterializedView> downFrom(Collection<TableIdentifier> sources) {
        var reached = new HashSet<>(sources);
        var others = new ArrayList<>(MaterializedView.allBelow(Namespace.empty(), context.catalog()));
        var found = new ArrayList<MaterializedView>();
        for (int before = -1; before < found.size(); ) {
            before = found.size();
            others.stream()
                    .filter(view -> !Collections.disjoint(sourcesOf(view), reached))
                    .forEach(found::add);
            others.removeIf(view -> found.stream().anyMatch(known -> known.id().equals(view.id())));
            found.forEach(view -> reached.add(view.id()));
        }
        return found;
    }

    /** One in an attached catalog is just a table here. */
    public List<MaterializedView> viewsReadBy(MaterializedView view) {
        return sourcesOf(view).stream()
                .filter(id -> context.catalog().rootOf(id.namespace()).isEmpty())
                .flatMap(id -> MaterializedView.find(id, context.catalog()).stream())
                .toList();
    }

    private void visit(
            MaterializedView view, List<TableIdentifier> readers, Map<TableIdentifier, MaterializedView> ordered) {
        if (readers.contains(view.id())) {
            throw new GrowlerException(
                    SqlState.INVALID_DEFINITION,
                    "Materialized view %s would be computed from itself".formatted(view.id()));
        } else if (!ordered.containsKey(view.id())) {
            readers.add(view.id());
            viewsReadBy(view).forEach(source -> visit(source, readers, ordered));
            readers.remove(view.id());
            ordered.put(view.id(), view);
        }
    }

    private boolean isPlainView(TableIdentifier id) {
        return context.catalog()
                .findView(id.namespace(), id.name())
                .filter(id::equals)
                .isPresent();
    }
}
