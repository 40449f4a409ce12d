package dev.growler.spi.topic;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bounded wait for a broker, which a cancel ends. */
public final class SourceTimeouts {
    public static final Duration LIMIT = Duration.ofSeconds(15);
    public static final Duration STEP = Duration.ofMillis(100);

    private final TopicAddress address;
    private final Runnable checkCancelled;
    private final long start = System.nanoTime();

    public SourceTimeouts(TopicAddress address, Runnable checkCancelled) {
        this.address = address;
        this.checkCancelled = checkCancelled;
    }

    /** Fails once it has run out. */
    public void check() {
        checkCancelled.run();
        if (System.nanoTime() - start > LIMIT.toNanos()) {
            throw unanswered(null);
        }
    }

    private GrowlerException unanswered(@Nullable Throwable cause) {
        return address.failure(
                SqlState.CANNOT_CONNECT,
                "no answer came in %d seconds. Check the host and the port, and whether the broker wants TLS or a login"
                        .formatted(LIMIT.toSeconds()),
                cause);
    }

    public <T> T await(Future<T> answer, Function<Throwable, GrowlerException> explain) {
        while (true) {
            try {
                return answer.get(STEP.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                check();
            } catch (ExecutionException e) {
                throw explain.apply(requireNonNullElse(e.getCause(), e));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled", e);
            }
        }
    }
}
