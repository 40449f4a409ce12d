package dev.growler.planner;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.open.CatalogTarget;
import dev.growler.catalog.open.PropertyNames;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Attach;
import dev.growler.parser.ast.Detach;
import dev.growler.parser.ast.Property;
import dev.growler.planner.define.SchemaPlanner;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.HashMap;
import java.util.List;

/** ATTACH and DETACH. */
public final class AttachPlanner {
    private static final String READ_ONLY = "read_only";

    private AttachPlanner() {}

    public static Plan plan(Attach attach, PlanContext context) {
        String name = attach.name().text();
        if (attach.ifNotExists() && isAttached(name, context)) {
            return Plan.Edit.skipped("Catalog " + name + " is already attached");
        }
        try {
            SchemaPlanner.checkName(List.of(name));
            if (context.catalog().findSchema(List.of(name)).isPresent()) {
                throw new GrowlerException(
                        SqlState.ALREADY_EXISTS, "There is already a schema or a catalog called " + name);
            }
        } catch (GrowlerException e) {
            throw e.at(attach.name().offset());
        }
        var properties = new HashMap<>(context.constants(attach.properties()));
        String readOnly = requireNonNullElse(properties.remove(READ_ONLY), "false");
        if (!readOnly.matches("true|false")) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "The property read_only takes true or false");
        }
        for (Property property : attach.properties()) {
            if (properties.containsKey(property.key().text())
                    && !PropertyNames.isCatalogs(property.key().text())) {
                throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "A catalog has no property " + property.key().text())
                        .at(property.key().offset());
            }
        }
        return new Plan.Attach(
                name, CatalogTarget.of(context.constant(attach.target()), properties), Boolean.parseBoolean(readOnly));
    }

    public static Plan plan(Detach detach, PlanContext context) {
        if (!isAttached(detach.name().text(), context)) {
            throw new GrowlerException(
                            SqlState.UNKNOWN_OBJECT,
                            "No catalog is attached as " + detach.name().text())
                    .at(detach.name().offset());
        }
        return new Plan.Detach(detach.name().text());
    }

    private static boolean isAttached(String name, PlanContext context) {
        return context.catalog().attached().stream().anyMatch(other -> Names.match(other, name));
    }
}
