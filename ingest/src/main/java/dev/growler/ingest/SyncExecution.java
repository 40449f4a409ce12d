package dev.growler.ingest;

import dev.growler.catalog.storage.Addons;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.refresh.Refreshes;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.session.Transactions;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.TableLoad;
import dev.growler.ingest.sync.Discovery;
import dev.growler.ingest.sync.SyncRemoval;
import dev.growler.ingest.sync.SyncRun;
import dev.growler.ingest.sync.SyncSteps;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.planner.plan.Plan;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;

/** Gives the statements about live databases their steps, each of which is a transaction. */
final class SyncExecution implements SyncSteps {
    private final StatementContext context;
    private final SessionState session;
    private final Transactions transactions;
    private final SourceStatement statement;

    private final Follower follower;
    private final LoadReport report = new LoadReport();
    private final Set<String> notices = new LinkedHashSet<>();
    private boolean follows;
    private boolean refreshes;

    SyncExecution(StatementContext context, SourceStatement statement) {
        this.context = context;
        this.session = context.session();
        this.transactions = context.transactions();
        this.statement = statement;
        this.follower = new Follower(context);
    }

    Result run() {
        if (statement instanceof SourceStatement.Discover discover) {
            return conclude(Discovery.of(discover, this));
        }
        checkCommitsAtOnce();
        if (statement instanceof SourceStatement.DropSync drop) {
            SyncRemoval.run(drop, this);
            return Result.DONE.with(List.copyOf(notices));
        }
        SyncRun.run((SourceStatement.Sync) statement, this);
        return conclude(report.query());
    }

    @Override
    public <T> T ask(Function<LoadContext, T> question) {
        return context.run(attempt -> question.apply(new LoadContext(attempt, TopicBatches.NONE)));
    }

    @Override
    public void commit(Function<LoadContext, Plan> plan) {
        context.run(attempt -> attempt.operation(plan.apply(new LoadContext(attempt, TopicBatches.NONE)))
                .run());
    }

    @Override
    public void load(List<Function<LoadContext, TableLoad>> tables) {
        var done = new ArrayList<LoadWrites>();
        Refreshes.run(context, attempts -> {
                    done.clear();
                    List<TableIdentifier> loaded = tables.stream()
                            .map(table -> attempts.next(attempt -> {
                                TableLoad load = table.apply(new LoadContext(attempt, TopicBatches.NONE));
                                var loads = new LoadWrites(attempt);
                                loads.run(load);
                                done.add(loads);
                                return load.table();
                            }))
                            .toList();
                    return Refreshes.Wanted.downFrom(refreshes ? loaded : List.of(), attempts);
                })
                .forEach(follows ? session::tell : notices::add);
        done.forEach(loads -> loads.addTo(report));
    }

    @Override
    public void refreshViews() {
        refreshes = true;
    }

    @Override
    public Database connect(DatabaseAddress address) {
        session.hide(address.secrets());
        Database.Opener opener = Addons.service("databases", Database.Opener.class);
        return opener.open(address, this::checkCancelled);
    }

    @Override
    public void follow(Runnable batch, Runnable disconnect) {
        follows = true;
        notices.forEach(session::tell);
        follower.follow(batch, disconnect);
    }

    @Override
    public void notice(String notice) {
        if (notices.add(notice) && follows) {
            session.tell(notice);
        }
    }

    @Override
    public void tell(String progress) {
        session.tell(progress);
    }

    @Override
    public void sleep(Duration time) {
        follower.sleep(time);
    }

    @Override
    public void checkCancelled() {
        session.duck().checkCancelled();
    }

    @Override
    public Path scratch() {
        return session.duck().scratch();
    }

    /** The source is told of each commit, and that cannot be taken back. */
    private void checkCommitsAtOnce() {
        if (transactions.isReadOnly()) {
            throw new GrowlerException(SqlState.READ_ONLY, "Cannot change anything: the connection is read-only");
        } else if (!transactions.commitsEachStatement()) {
            throw new GrowlerException(
                    SqlState.ACTIVE_TRANSACTION,
                    "SYNC and DROP SYNC commit as they go, so they cannot run in a transaction or a dry run");
        } else if (session.settings().branch().isPresent()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "SYNC and DROP SYNC cannot run on a branch. RESET branch first");
        }
    }

    private Result conclude(Sql rows) {
        return context.report(rows).with(List.copyOf(notices));
    }
}
