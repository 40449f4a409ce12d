package dev.growler.planner.directory;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Directory;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Scope;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** A table's constraints under the names that its columns, and the tables of its foreign keys, have now. */
public final class ConstraintListing {
    private ConstraintListing() {}

    /** A foreign key whose table or columns are gone is left out. */
    public static List<Directory.Rule> of(TableVersion table, CatalogView catalog) {
        var rules = TableRules.of(table.metadata());
        var listed = new ArrayList<Directory.Rule>();
        for (Constraint constraint : rules.constraints(table.id().name())) {
            Optional<Directory.Parent> parent = constraint.reference().flatMap(reference -> parent(reference, catalog));
            if (parent.isPresent() || constraint.reference().isEmpty()) {
                listed.add(new Directory.Rule(
                        constraint.name(),
                        constraint.kind().words(),
                        names(constraint.columns(), table),
                        constraint.condition().map(condition -> condition.shown(table.schema())),
                        parent,
                        rules.enforces(constraint)));
            }
        }
        return listed;
    }

    /** The referenced table, which is looked for among all only if it has been renamed. */
    public static Optional<TableVersion> find(Constraint.Reference reference, CatalogView catalog) {
        Predicate<TableVersion> isMeant =
                table -> reference.uuid().equals(String.valueOf(table.metadata().uuid()));
        return new Scope(catalog, Namespaces.MAIN)
                .findTable(reference.table())
                .flatMap(id -> load(id, catalog))
                .filter(isMeant)
                .or(() -> catalog.tablesBelow(Namespace.empty()).stream()
                        .flatMap(id -> load(id, catalog).stream())
                        .filter(isMeant)
                        .findFirst())
                .filter(table -> reference.columns().stream()
                        .allMatch(id -> table.schema().findField(id) != null));
    }

    private static Optional<Directory.Parent> parent(Constraint.Reference reference, CatalogView catalog) {
        return find(reference, catalog)
                .map(table -> new Directory.Parent(
                        new Directory.Table(
                                CatalogDirectory.nameOf(table.id().namespace(), catalog),
                                table.id().name(),
                                Directory.Kind.TABLE),
                        names(reference.columns(), table),
                        TableRules.of(table.metadata()).constraints(table.id().name()).stream()
                                .filter(key -> key.isKey() && key.hasColumns(reference.columns()))
                                .map(Constraint::name)
                                .findFirst()));
    }

    /** A table that cannot be read must not hide the constraints of another. */
    private static Optional<TableVersion> load(TableIdentifier id, CatalogView catalog) {
        try {
            return catalog.loadUnlessHidden(id);
        } catch (GrowlerException e) {
            if (e.state() == SqlState.CANCELLED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static List<String> names(List<Integer> fields, TableVersion table) {
        return fields.stream().map(table.schema()::findColumnName).toList();
    }
}
