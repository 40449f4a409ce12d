package dev.growler.planner.statement;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.syntax.WithClause;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.ParseTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Gives a common table expression one value in a statement that runs as several queries. One that more than one of them
 * reads is run first, into a temporary table. As in PostgreSQL, NOT MATERIALIZED opts out.
 */
public final class SharedCtes {
    private final List<WithClause.Definition> definitions;
    private final PlanContext context;
    /** For each definition, the queries that would evaluate it. */
    private final List<Set<Sql>> readers = new ArrayList<>();

    private SharedCtes(Span clause, PlanContext context) {
        this.definitions = WithClause.definitions(clause);
        this.context = context;
        definitions.forEach(definition -> readers.add(new HashSet<>()));
    }

    /** Stages the shared ones before the rest is planned. The queries are given without the clause. They are only parsed, so they need not bind. */
    public static Plan before(Optional<Span> with, List<Sql> queries, PlanContext context, Supplier<Plan> rest) {
        if (with.isEmpty()) {
            return rest.get();
        }
        var ctes = new SharedCtes(with.get(), context);
        return ctes.stage(with.get(), ctes.sharedBy(queries), rest);
    }

    private List<WithClause.Definition> sharedBy(List<Sql> queries) {
        queries.forEach(query -> noteReads(query, definitions.size(), Set.of(query)));
        var shared = new ArrayList<WithClause.Definition>();
        for (int i = definitions.size() - 1; i >= 0; i--) {
            WithClause.Definition definition = definitions.get(i);
            Sql body = context.sql(definition.query());
            boolean isShared = readers.get(i).size() > 1 && !definition.isInlined();
            noteReads(body, i, isShared ? Set.of(body) : readers.get(i));
            if (isShared) {
                shared.add(0, definition);
            }
        }
        return shared;
    }

    /** A query without a parse tree is taken to read all the definitions that it can see. */
    private void noteReads(Sql query, int visible, Set<Sql> onBehalfOf) {
        if (visible == 0 || onBehalfOf.isEmpty()) {
            return;
        }
        ParseTree tree = context.analyzer().parser().outline(query);
        Set<List<String>> named =
                tree.tables().stream().map(table -> Names.fold(table.name())).collect(Collectors.toSet());
        for (int i = 0; i < visible; i++) {
            if (tree.error().isPresent()
                    || named.contains(List.of(Names.fold(definitions.get(i).name())))) {
                readers.get(i).addAll(onBehalfOf);
            }
        }
    }

    private Plan stage(Span clause, List<WithClause.Definition> shared, Supplier<Plan> rest) {
        if (shared.isEmpty()) {
            return rest.get();
        }
        WithClause.Definition definition = shared.get(0);
        String table = RowAddress.HIDDEN + "_cte" + definitions.indexOf(definition);
        Sql name = Sql.name(definition.name());
        Sql upToIt = context.sql(clause.slice(clause.offset(), definition.text().end()));
        return new Plan.Staged(context.reads().stagingForPruning(table, Sql.of("? FROM ?", upToIt, name)), () -> {
            context.text()
                    .replace(
                            definition.text().offset(),
                            definition.text().end(),
                            Sql.of(" ? AS (FROM ?)", name, Sql.name(table)));
            return stage(clause, shared.subList(1, shared.size()), rest);
        });
    }
}
