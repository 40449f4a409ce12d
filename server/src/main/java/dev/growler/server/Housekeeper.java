package dev.growler.server;

import dev.growler.common.Sql;
import dev.growler.executor.DueUpkeep;
import dev.growler.executor.Request;
import dev.growler.executor.Session;
import dev.growler.executor.session.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the tables' upkeep and refreshes materialized views, on a session and a thread of its own, so that no client waits for either. */
final class Housekeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

    /** How soon a view is found that another process has given an interval. */
    private static final Duration SEARCH_INTERVAL = Duration.ofSeconds(10);

    private static final long TICK_MILLIS = 250;

    private final Session session;
    private final Consumer<String> complaints;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> Server.daemon(task, "growler-housekeeper"));
    private final Set<DueUpkeep> queued = ConcurrentHashMap.newKeySet();
    private final Map<List<String>, Instant> refreshed = new HashMap<>();

    /** The last failure of each job, which is told only once. */
    private final Map<String, String> failures = new HashMap<>();

    private Map<List<String>, Duration> intervals = Map.of();
    private Instant searched = Instant.MIN;

    /** Clients define the views, so the session must be as confined as theirs. */
    Housekeeper(Session session, Consumer<String> complaints) {
        this.session = session;
        this.complaints = complaints;
        if (!session.ask(Transactions::isReadOnly)) {
            var unused = thread.scheduleWithFixedDelay(this::refreshDue, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    void take(DueUpkeep due) {
        if (queued.add(due)) {
            try {
                thread.execute(() -> {
                    queued.remove(due);
                    session.keepUp(due);
                });
            } catch (RejectedExecutionException e) {
                LOG.info("The upkeep of a table waits for its next round, as the server is stopping");
            }
        }
    }

    void awaitUpkeep() {
        CompletableFuture.runAsync(() -> {}, thread).join();
    }

    @Override
    public void close() {
        thread.shutdown();
        session.close();
    }

    private void refreshDue() {
        if (searched.plus(SEARCH_INTERVAL).isBefore(Instant.now())) {
            searched = Instant.now();
            attempt("look for materialized views", () -> intervals = session.refreshIntervals());
            refreshed.keySet().retainAll(intervals.keySet());
        }
        intervals.forEach((view, interval) -> {
            if (refreshed.getOrDefault(view, Instant.MIN).plus(interval).isBefore(Instant.now())) {
                refreshed.put(view, Instant.now());
                attempt("refresh " + String.join(".", view.subList(1, view.size())), () -> refresh(view));
            }
        });
    }

    private void refresh(List<String> view) {
        session.execute(
                        session.prepare(Sql.of("REFRESH MATERIALIZED VIEW ?", Sql.name(view))
                                        .text())
                                .get(0),
                        List.of())
                .rows()
                .ifPresent(rows -> new Request(session, 0).close(rows));
    }

    private void attempt(String job, Runnable work) {
        try {
            work.run();
            failures.remove(job);
        } catch (RuntimeException e) {
            String cause = String.valueOf(e.getMessage());
            if (!thread.isShutdown() && !cause.equals(failures.put(job, cause))) {
                complaints.accept("Cannot %s: %s".formatted(job, cause));
            }
        }
    }
}
