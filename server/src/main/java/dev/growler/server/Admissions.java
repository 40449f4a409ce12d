package dev.growler.server;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.server.session.Cancellable;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The clients that are logged in. Each has a secret key, with which another connection can cancel its statement. */
final class Admissions {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final int most;
    private final Map<Long, Cancellable> byKey = new HashMap<>();

    Admissions(int most) {
        this.most = most;
    }

    /** Clients take the key's first half for a process id, so that is not negative. */
    synchronized long admit(Cancellable client) {
        if (byKey.size() >= most) {
            throw new GrowlerException(
                    SqlState.TOO_MANY_CONNECTIONS,
                    "The server already has the %s that it allows".formatted(Words.count(most, "connection")));
        }
        long key;
        do {
            key = RANDOM.nextLong() >>> 1;
        } while (byKey.putIfAbsent(key, client) != null);
        return key;
    }

    synchronized void release(long key) {
        byKey.remove(key);
    }

    synchronized void cancel(long key) {
        Optional.ofNullable(byKey.get(key)).ifPresent(Cancellable::cancel);
    }
}
