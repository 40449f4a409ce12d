package dev.growler.ingest;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.statement.StatementContext;
import dev.growler.spi.topic.SourceTimeouts;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Keeps a load from a live source going until it is cancelled: it outlasts a server that is away, and compacts. */
final class Follower {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final SessionState session;
    private final StatementContext context;

    Follower(StatementContext context) {
        this.session = context.session();
        this.context = context;
    }

    /** It ends only by failing. The function waits for a batch and commits it. */
    void follow(Runnable batch, Runnable disconnect) {
        for (Duration pause = FIRST_PAUSE; ; ) {
            try {
                batch.run();
                session.takeDueForUpkeep(true).forEach(context.upkeep()::run);
                session.duck().checkCancelled();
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
