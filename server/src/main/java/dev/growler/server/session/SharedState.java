package dev.growler.server.session;

import dev.growler.executor.DueUpkeep;
import dev.growler.executor.Engine;
import dev.growler.executor.Session;
import dev.growler.executor.session.ConnectionProperty;
import dev.growler.server.auth.User;
import dev.growler.server.catalog.ObjectIds;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What all clients of a server have in common.
 *
 * @param properties those of each session of the engine
 * @param keeper takes over the tables' upkeep
 */
public record SharedState(
        Engine engine,
        String target,
        Map<String, String> properties,
        ObjectIds ids,
        Consumer<DueUpkeep> keeper,
        long mostMessageBytes,
        String version) {
    Session open(User user) {
        var own = new HashMap<>(properties);
        if (!user.mayWrite()) {
            own.put(ConnectionProperty.READ_ONLY.key(), "true");
        }
        Session session = engine.open(target, own);
        session.leaveUpkeepTo(keeper);
        return session;
    }
}
