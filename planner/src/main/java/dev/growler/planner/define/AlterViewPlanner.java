package dev.growler.planner.define;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.AlterView;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.ViewQueries;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** ALTER VIEW, which changes a view's name or its properties. */
public final class AlterViewPlanner {
    private AlterViewPlanner() {}

    public static Plan plan(AlterView alter, PlanContext context) {
        if (alter.ifExists() && context.scope().find(alter.view().parts()).isEmpty()) {
            return Plan.Edit.skipped("View " + alter.view() + " does not exist");
        }
        TableIdentifier id = context.scope().view(alter.view());
        ViewMetadata view = context.catalog().loadView(id);
        if (alter.action() instanceof AlterTable.RenameTo rename) {
            return rename(id, view, rename.name(), context.catalog());
        }
        ViewMetadata.Builder changed = ViewMetadata.buildFrom(view);
        if (alter.action() instanceof AlterTable.SetProperties set) {
            set.properties().forEach(property -> checkNotOurs(property.key()));
            changed.setProperties(TableFolders.madeAbsolute(context.constants(set.properties())));
        } else {
            changed.removeProperties(removed((AlterTable.UnsetProperties) alter.action(), view));
        }
        try {
            ViewMetadata next = changed.build();
            return next.properties().equals(view.properties())
                    ? Plan.Edit.of()
                    : Plan.Edit.of(new CatalogEdit.PutView(id, Optional.of(view), next));
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new GrowlerException(
                    SqlState.INVALID_DEFINITION, "Cannot alter view %s: %s".formatted(id, e.getMessage()), e);
        }
    }

    /** A bare name stays in the view's own schema. */
    private static Plan rename(TableIdentifier id, ViewMetadata view, Name name, CatalogView catalog) {
        var scope = new Scope(catalog, id.namespace());
        TableIdentifier target = scope.findView(name.parts()).filter(id::equals).isPresent()
                ? TableIdentifier.of(id.namespace(), name.last())
                : scope.newName(name);
        return target.equals(id) ? Plan.Edit.of() : Plan.Edit.of(new CatalogEdit.RenameView(id, target, view));
    }

    private static Set<String> removed(AlterTable.UnsetProperties unset, ViewMetadata view) {
        for (Identifier key : unset.keys()) {
            checkNotOurs(key);
            if (!unset.ifExists() && !view.properties().containsKey(key.text())) {
                throw new GrowlerException(
                                SqlState.UNKNOWN_OBJECT,
                                "The view has no property " + key.text()
                                        + Names.suggestion(
                                                key.text(), view.properties().keySet()))
                        .at(key.offset());
            }
        }
        return unset.keys().stream().map(Identifier::text).collect(Collectors.toSet());
    }

    private static void checkNotOurs(Identifier key) {
        if (key.text().equals(ViewQueries.QUERY_COLUMNS)) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "Cannot change the property " + key.text() + ": Growler keeps it itself")
                    .at(key.offset());
        }
    }
}
