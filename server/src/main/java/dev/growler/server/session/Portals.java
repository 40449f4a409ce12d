package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A client's portals and cursors, which share their names. They end with their transaction, unless WITH HOLD keeps them. */
final class Portals {
    private static final int MOST = 1_000;

    private final Map<String, Portal> byName = new LinkedHashMap<>();

    /** The cursors WITH HOLD, and for each whether its transaction has committed. */
    private final Map<String, Boolean> held = new HashMap<>();

    /** Makes room for a portal. A new unnamed one takes the place of the last. */
    void checkFree(String name) {
        if (name.isEmpty()) {
            close(name);
        } else if (byName.containsKey(name)) {
            throw new GrowlerException(SqlState.DUPLICATE_CURSOR, "The cursor %s already exists".formatted(name));
        } else if (byName.size() >= MOST) {
            throw new GrowlerException(SqlState.TOO_LARGE, "A connection cannot have more than 1,000 open cursors");
        }
    }

    void add(String name, Portal portal, boolean isHeld) {
        byName.put(name, portal);
        if (isHeld) {
            held.put(name, false);
        }
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    Optional<Portal> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    Portal get(String name) {
        return find(name)
                .orElseThrow(() -> new GrowlerException(
                        SqlState.UNKNOWN_CURSOR, "There is no cursor or portal \"%s\"".formatted(name)));
    }

    void close(String name) {
        held.remove(name);
        Optional.ofNullable(byName.remove(name)).ifPresent(Portal::close);
    }

    /** Closes all but the unnamed portal, which may be the one that asks. */
    void closeNamed() {
        List.copyOf(byName.keySet()).stream().filter(name -> !name.isEmpty()).forEach(this::close);
    }

    void endTransaction(boolean commits) {
        for (String name : List.copyOf(byName.keySet())) {
            Boolean isCommitted = held.get(name);
            if (isCommitted == null || (!isCommitted && !commits)) {
                close(name);
            } else if (!isCommitted) {
                held.put(name, true);
                get(name).rows().ifPresent(ResultStream::putAside);
            }
        }
    }
}
