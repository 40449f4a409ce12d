package dev.growler.ingest;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.statement.StatementContext;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Optimize;
import dev.growler.planner.context.Scope;
import dev.growler.spi.topic.SourceTimeouts;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;

/** Keeps a load from a live source going until it is cancelled: it outlasts a server that is away, and compacts. */
final class Follower {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final int BATCHES_A_COMPACTION = 10;

    /** Compaction rewrites a small partition whole, and so takes longer and longer. It gets a tenth of the time at most. */
    private static final int REST_AFTER_COMPACTION = 9;

    private final SessionState session;
    private final StatementContext context;
    private final Map<TableIdentifier, Integer> batches = new HashMap<>();
    private long restsUntil = System.nanoTime();

    Follower(StatementContext context) {
        this.session = context.session();
        this.context = context;
    }

    /** It ends only by failing. The function waits for a batch, commits it, and gives the tables that it wrote to. */
    void follow(Supplier<List<TableIdentifier>> batch, Runnable disconnect) {
        for (Duration pause = FIRST_PAUSE; ; ) {
            try {
                batch.get().forEach(table -> batches.merge(table, 1, Integer::sum));
                compactSome();
                pause = FIRST_PAUSE;
            } catch (GrowlerException e) {
                if (e.state() != SqlState.CANNOT_CONNECT) {
                    throw e;
                }
                session.tell(e.getMessage() + ". Trying again");
                disconnect.run();
                sleep(pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        }
    }

    private void compactSome() {
        long start = System.nanoTime();
        if (start - restsUntil < 0) {
            return;
        }
        for (TableIdentifier table : List.copyOf(batches.keySet())) {
            if (batches.getOrDefault(table, 0) >= BATCHES_A_COMPACTION) {
                batches.remove(table);
                try {
                    context.execute(new Optimize(new Name(Scope.path(table), 0), Optional.empty()));
                } catch (GrowlerException e) {
                    session.duck().checkCancelled();
                    session.tell("Table %s was not compacted this time: %s".formatted(table, e.getMessage()));
                }
            }
        }
        long end = System.nanoTime();
        restsUntil = end + (end - start) * REST_AFTER_COMPACTION;
    }

    void sleep(Duration time) {
        for (long end = System.nanoTime() + time.toNanos(); end - System.nanoTime() > 0; ) {
            LockSupport.parkNanos(SourceTimeouts.STEP.toNanos());
            session.duck().checkCancelled();
            if (Thread.currentThread().isInterrupted()) {
                throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled");
            }
        }
    }
}
