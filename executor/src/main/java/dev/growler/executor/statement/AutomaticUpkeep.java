package dev.growler.executor.statement;

import dev.growler.catalog.change.UpkeepRules;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.session.Transactions;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Optimize;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.settings.Branches;
import dev.growler.planner.settings.Settings;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.upkeep.UpkeepPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts and expires tables after a user's commit. It has transactions of its own, and no failure of it reaches the user. */
public record AutomaticUpkeep(SessionState session, Statement.Visitor<Handler> handlers) {
    private static final Logger LOG = LoggerFactory.getLogger(AutomaticUpkeep.class);

    /** The connection must have no transaction open. */
    public void run(TableIdentifier table) {
        Settings settings = session.settings();
        session.configure(
                settings.withBranches(Branches.NONE).withSnapshotProperties(Map.of(UpkeepRules.KEY, UpkeepRules.AUTO)));
        try {
            step(table, scope -> UpkeepPolicy.compaction(scope.load(table)));
            step(table, scope -> UpkeepPolicy.expiry(scope.load(table), scope.catalog()));
        } finally {
            session.configure(settings);
            session.takeDueForUpkeep(false);
        }
    }

    private void step(TableIdentifier table, Function<Scope, Plan> planner) {
        var statement = new Optimize(new Name(Scope.path(table), 0), Optional.empty(), List.of());
        try {
            new StatementContext(
                            session,
                            Transactions.forUpkeep(session),
                            handlers,
                            statement,
                            new Span("", 0),
                            Binding.of(List.of()))
                    .runOnce(attempt -> attempt.operation(planner.apply(new Scope(attempt.edits(), table.namespace())))
                            .run());
        } catch (RuntimeException e) {
            if (e instanceof GrowlerException known
                    && Set.of(SqlState.CONFLICT, SqlState.CANCELLED).contains(known.state())) {
                LOG.info("The upkeep of {} waits for another round: {}", table, e.getMessage());
            } else {
                LOG.warn("The upkeep of {} failed", table, e);
            }
        }
    }
}
