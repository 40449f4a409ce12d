package dev.growler.server;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.ConnectionProperty;
import dev.growler.server.auth.Tls;
import dev.growler.server.auth.Users;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a server serves, and to whom.
 *
 * @param properties those of the engine's sessions. Unless they say otherwise, clients have no external access
 * @param version Growler's, for clients to be told
 */
public record ServerOptions(
        String target,
        Map<String, String> properties,
        InetSocketAddress address,
        Users users,
        Optional<Tls> tls,
        Limits limits,
        String version) {
    /**
     * What clients may take of the server.
     *
     * @param idleTransaction how long a client with unfinished work may leave the server waiting, to read or to write
     * @param drain how long a server that is stopping waits for such work
     */
    public record Limits(int connections, long messageBytes, Duration idleTransaction, Duration drain) {
        public static final Limits DEFAULT = new Limits(100, 64 << 20, Duration.ofMinutes(10), Duration.ofSeconds(30));
    }

    public ServerOptions {
        if (address.isUnresolved()) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "There is no host " + address.getHostString());
        } else if (!address.getAddress().isLoopbackAddress() && tls.isEmpty()) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Other machines can reach %s, so the server needs TLS there: give --tls-cert and --tls-key"
                            .formatted(address.getHostString()));
        }
        var all = new HashMap<>(properties);
        all.putIfAbsent(ConnectionProperty.EXTERNAL_ACCESS.key(), "false");
        properties = Map.copyOf(all);
    }

    boolean requiresTls() {
        return !address.getAddress().isLoopbackAddress();
    }
}
