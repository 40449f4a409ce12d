package dev.growler.ingest;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.executor.refresh.Refreshes;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.LoadPlan;
import dev.growler.ingest.load.LoadPlanner;
import dev.growler.ingest.load.TableLoad;
import dev.growler.ingest.load.TopicReader;
import dev.growler.parser.ast.CopyInto;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Takes a COPY INTO through its batches, of which files and queries are one. Each is a commit, but inside a transaction
 * they are undone together.
 */
final class LoadRun {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

    /** One batch's writes. The sources are the tables whose materialized views are to follow. */
    private record Batch(LoadWrites loads, List<String> notices, List<TableIdentifier> sources) {}

    private final StatementContext context;
    private final SessionState session;
    private final TopicBatches topics;
    private final boolean commitsEach;
    private final CopyInto copy;

    private final LoadReport report = new LoadReport();
    private final Set<String> notices = new LinkedHashSet<>();
    private long committed;

    LoadRun(StatementContext context, CopyInto copy) {
        this.context = context;
        this.session = context.session();
        this.commitsEach = context.transactions().commitsEachStatement();
        this.topics = new TopicBatches(session, commitsEach);
        this.copy = copy;
    }

    Result run() {
        try (topics) {
            step();
            topics.followed().ifPresent(this::follow);
            while (topics.isBehind()) {
                step();
            }
            return context.report(report.query()).with(List.copyOf(notices));
        } catch (GrowlerException e) {
            throw located(e);
        }
    }

    private GrowlerException located(GrowlerException failure) {
        List<String> batch = topics.takePending();
        String more = (batch.isEmpty() || failure.state() == SqlState.CANCELLED
                        ? ""
                        : ". The batch was " + String.join(", ", batch))
                + (committed == 0
                        ? ""
                        : ". Earlier batches, with %s, are committed, and a repeat goes on after them"
                                .formatted(Words.count(committed, "message")));
        if (more.isEmpty()) {
            return failure;
        }
        var located =
                new GrowlerException(failure.state(), failure.getMessage().replaceFirst("\\.$", "") + more, failure);
        failure.offset().ifPresent(located::at);
        return located;
    }

    private Batch load(Attempt attempt) {

        var loads = new LoadWrites(attempt);
        LoadPlan plan = LoadPlanner.plan(copy, new LoadContext(attempt, topics));
        return new Batch(
                loads,
                loads.operation(plan).run().notices(),
                plan.tables().stream()
                        .filter(table -> plan.refreshes())
                        .map(TableLoad::table)
                        .toList());
    }

    private LoadWrites step() {
        var batches = new ArrayList<Batch>();
        List<String> refreshed = Refreshes.run(context, attempts -> {
            batches.clear();
            do {
                batches.add(attempts.next(this::load));
            } while (!commitsEach && topics.isBehind());
            return Refreshes.Wanted.downFrom(
                    batches.stream().flatMap(batch -> batch.sources().stream()).toList(), attempts);
        });
        refreshed.forEach(topics.followed().isPresent() ? session::tell : notices::add);
        topics.takePending();
        committed += commitsEach ? topics.messages() : 0;
        for (Batch batch : batches) {
            batch.loads().addTo(report);
            batch.notices().forEach(topics.followed().isPresent() ? session::tell : notices::add);
        }
        return batches.get(batches.size() - 1).loads();
    }

    private void follow(TopicReader.Request request) {
        var follower = new Follower(context);
        tellProgress();
        follower.follow(
                () -> {
                    awaitMessages(request, follower);
                    step();
                    tellProgress();
                },
                topics::close);
    }

    private void awaitMessages(TopicReader.Request request, Follower follower) {
        long start = System.nanoTime();
        while (!topics.isBehind()) {
            long waiting = topics.waiting();
            boolean isDue = Duration.ofNanos(System.nanoTime() - start).compareTo(request.interval()) >= 0;
            if (waiting >= request.rows() || (waiting > 0 && isDue)) {
                return;
            }
            follower.sleep(BETWEEN_LOOKS);
        }
    }

    private void tellProgress() {
        session.tell("Loaded %s; the lag is %d".formatted(Words.count(topics.messages(), "message"), topics.lag()));
    }
}
