package dev.growler.planner.show;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.context.Scope;
import dev.growler.planner.directory.ConstraintListing;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.text.NameText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;

/** A table's constraints as a user would declare them. */
final class ConstraintText {
    private ConstraintText() {}

    /** A name is written only if the constraint would get another. A foreign key whose table is gone is left out. */
    static List<String> of(TableVersion table, CatalogView catalog) {
        return TableRules.of(table.metadata()).constraints(table.id().name()).stream()
                .flatMap(constraint -> body(constraint, table.schema(), catalog)
                        .map(body -> name(constraint, table)
                                + constraint.kind().words()
                                + body
                                + (constraint.enforced() ? "" : " NOT ENFORCED"))
                        .stream())
                .toList();
    }

    private static String name(Constraint constraint, TableVersion table) {
        String usual = Constraint.usualName(
                constraint.kind(),
                table.id().name(),
                constraint.columns().stream()
                        .map(id -> table.schema().findField(id).name())
                        .toList());
        return constraint.name().equals(usual) ? "" : "CONSTRAINT " + NameText.of(constraint.name()) + " ";
    }

    private static Optional<String> body(Constraint constraint, Schema schema, CatalogView catalog) {
        if (constraint.reference().isEmpty()) {
            return Optional.of(constraint
                    .condition()
                    .map(condition -> " (" + condition.shown(schema) + ")")
                    .orElseGet(() -> columns(constraint.columns(), schema)));
        }
        Constraint.Reference reference = constraint.reference().get();
        return ConstraintListing.find(reference, catalog)
                .map(parent -> columns(constraint.columns(), schema) + " REFERENCES "
                        + NameText.of(Scope.path(parent.id()).stream().skip(1))
                        + columns(reference.columns(), parent.schema()));
    }

    private static String columns(List<Integer> fields, Schema schema) {
        return fields.stream().map(id -> NameText.ofField(schema, id)).collect(Collectors.joining(", ", " (", ")"));
    }
}
