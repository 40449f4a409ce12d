package dev.growler.planner.define;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Dependents;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.ViewSources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** RESTRICT and CASCADE, which concern the views of the same catalog. */
final class DependentViews {
    private DependentViews() {}

    /** The drops that must come before that of a table or view: of each view that reads it, directly or not. */
    static List<CatalogEdit> drops(
            TableIdentifier dropped, Optional<Dependents> rule, int offset, PlanContext context) {
        if (rule.isEmpty()) {
            return List.of();
        }
        try {
            List<TableIdentifier> readers = readers(dropped, context);
            if (rule.get() == Dependents.RESTRICT && !readers.isEmpty()) {
                throw new GrowlerException(
                        SqlState.SCHEMA_NOT_EMPTY,
                        "Cannot drop %s: the view %s reads it. Write CASCADE to drop such views too"
                                .formatted(dropped, readers.get(0)));
            }
            return readers.stream()
                    .<CatalogEdit>map(reader -> context.catalog()
                                    .findView(reader.namespace(), reader.name())
                                    .isPresent()
                            ? new CatalogEdit.DropView(reader)
                            : new CatalogEdit.DropTable(reader, false))
                    .toList();
        } catch (GrowlerException e) {
            throw e.at(offset);
        }
    }

    /** The nearest come first. */
    private static List<TableIdentifier> readers(TableIdentifier dropped, PlanContext context) {
        CatalogView catalog = context.catalog();
        Namespace root = catalog.rootOf(dropped.namespace());
        var others = new ArrayList<>(catalog.schemasBelow(root).stream()
                .filter(schema -> catalog.rootOf(schema).equals(root))
                .flatMap(schema -> catalog.viewsIn(schema).stream())
                .filter(view -> !view.equals(dropped))
                .toList());
        var materialized = new HashMap<TableIdentifier, List<TableIdentifier>>();
        if (root.isEmpty()) {
            MaterializedView.allBelow(root, catalog).stream()
                    .filter(view -> !view.id().equals(dropped))
                    .forEach(view -> {
                        materialized.put(view.id(), ViewSources.of(view, context));
                        others.add(view.id());
                    });
        }
        var found = new ArrayList<>(List.of(dropped));
        for (int i = 0; i < found.size(); i++) {
            TableIdentifier source = found.get(i);
            List<TableIdentifier> next = others.stream()
                    .filter(view -> materialized.containsKey(view)
                            ? requireNonNull(materialized.get(view)).contains(source)
                            : ViewSources.reads(view, source, context))
                    .toList();
            others.removeAll(next);
            found.addAll(next);
        }
        return found.subList(1, found.size());
    }
}
