package dev.growler.executor;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Optimize;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Scope;
import dev.growler.planner.statement.Binding;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Takes a COPY INTO through its batches, of which files and queries are one. Each is a commit, but inside a transaction
 * they are undone together.
 */
final class LoadRun {
    private record Batch(Attempt attempt, List<String> notices) {}

    private final Runner runner;
    private final SessionState session;
    private final Topics topics;
    private final boolean commitsEach;
    private final CopyInto copy;
    private final Span text;
    private final Binding parameters;
    private final LoadReport report = new LoadReport();
    private final Set<String> notices = new LinkedHashSet<>();
    private long committed;

    LoadRun(Runner runner, SessionState session, boolean commitsEach, CopyInto copy, Span text, Binding parameters) {
        this.runner = runner;
        this.session = session;
        this.topics = new Topics(session, commitsEach);
        this.commitsEach = commitsEach;
        this.copy = copy;
        this.text = text;
        this.parameters = parameters;
    }

    Result run() {
        try (topics) {
            Attempt last = step();
            topics.followed()
                    .ifPresent(request -> new Follower(topics, request, session, this::compact)
                            .follow(() -> step().loads().written()));
            while (topics.isBehind()) {
                last = step();
            }
            return last.conclude(List.copyOf(notices), report.query());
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

    private Attempt step() {
        List<Batch> batches = runner.transact(tries -> {
            var done = new ArrayList<Batch>();
            do {
                done.add(tries.attempt(
                        topics,
                        attempt -> new Batch(
                                attempt,
                                attempt.run(copy, text, List.of(parameters)).notices())));
            } while (!commitsEach && topics.isBehind());
            return done;
        });
        topics.takePending();
        committed += commitsEach ? topics.messages() : 0;
        for (Batch batch : batches) {
            batch.attempt().loads().addTo(report);
            batch.notices().forEach(topics.followed().isPresent() ? session::tell : notices::add);
        }
        return batches.get(batches.size() - 1).attempt();
    }

    private void compact(TableIdentifier table) {
        if (runner.run(new Optimize(new Name(Scope.path(table), 0), Optional.empty()), text, parameters)
                instanceof Result.Table result) {
            result.rows().close();
        }
    }
}
