package dev.growler.planner.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.catalog.TableVersion;
import dev.growler.common.Sql;
import dev.growler.planner.context.Probe;
import dev.growler.planner.context.Scope;
import dev.growler.planner.filter.JoinKeys;
import dev.growler.planner.filter.PlanReader;
import dev.growler.planner.filter.ZoneOffsets;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Plans the reads of one statement. */
public final class Reads {
    /** A scan that has been planned, and what chose its files. */
    public record Planned(Relation relation, Expression filter, Scan scan) {}

    private final Scope scope;
    private final Probe probe;
    private final boolean pruning;
    private final Relations relations;
    private final List<Planned> planned = new ArrayList<>();

    public Reads(Scope scope, Probe probe, boolean pruning) {
        this.scope = scope;
        this.probe = probe;
        this.pruning = pruning;
        this.relations = new Relations(scope, probe);
    }

    /** Declares the table that a statement changes, so that its rows can be addressed. */
    public Relation target(TableVersion table) {
        return relations.declareHidden(table, true);
    }

    public Read plan(Sql query) {
        return plan(query, demand(query));
    }

    public Demand demand(Sql query) {
        Mentions mentions = Mentions.of(query);
        if (!mentions.mayRead() && !probe.hasDefinitions()) {
            return Demand.NONE;
        }
        Optional<JsonNode> plan = bind(query, mentions);
        if (mentions.inspects()) {
            Outlines.define(scope.catalog(), probe, relations::isDeclared);
        }
        if (plan.isPresent() && pruning) {
            return new Demand(planReader().filters(plan.get()));
        }
        return new Demand(relations.all().stream()
                .filter(relation -> !relation.addressed() || query.text().contains(relation.marker()))
                .collect(Collectors.toMap(Relation::marker, relation -> Expressions.alwaysTrue())));
    }

    /** The rows of the relation that can find a partner in a join with a staged table. */
    public Expression joinFilter(Sql join, Relation relation, String staged) {
        return !pruning
                ? Expressions.alwaysTrue()
                : bind(join, Mentions.of(join))
                        .map(plan -> new JoinKeys(planReader(), probe, staged).filter(plan, relation.marker()))
                        .orElse(Expressions.alwaysTrue());
    }

    public Read plan(Sql query, Demand demand) {
        var views = new ArrayList<Read.View>();
        for (Relation relation : relations.all()) {
            Scan scan = ScanPlanner.plan(relation, demand.of(relation));
            relation.names().forEach(name -> views.add(new Read.View(name, scan)));
            if (demand.filters().containsKey(relation.marker())) {
                planned.add(new Planned(relation, demand.of(relation), scan));
            }
        }
        return new Read(query, views);
    }

    public List<Probe.Column> describe(Sql query) {
        bind(query, Mentions.of(query));
        return probe.describe(query);
    }

    public List<Planned> planned() {
        return List.copyOf(planned);
    }

    private Optional<JsonNode> bind(Sql query, Mentions mentions) {
        relations.restore();
        return new Binder(scope, probe, relations).bind(query, mentions);
    }

    private PlanReader planReader() {
        return new PlanReader(
                marker ->
                        relations.find(marker).map(relation -> relation.table().schema()),
                new ZoneOffsets(probe));
    }
}
