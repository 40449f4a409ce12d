package dev.growler.catalog.sql;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.MysqlParameters;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One pool for each address that is in use, which an engine's connections to it share. */
public final class ServerPools {
    private static final int CONNECTIONS = 10;

    private record Use(HikariDataSource pool, int users) {}

    private final Map<ServerAddress, Use> pools = new ConcurrentHashMap<>();

    HikariDataSource acquire(ServerAddress address) {
        return pools.compute(
                        address,
                        (same, use) -> use == null ? new Use(open(address), 1) : new Use(use.pool(), use.users() + 1))
                .pool();
    }

    void release(ServerAddress address) {
        pools.computeIfPresent(address, (same, use) -> {
            if (use.users() > 1) {
                return new Use(use.pool(), use.users() - 1);
            }
            use.pool().close();
            return null;
        });
    }

    /** MariaDB's driver has no mode that prefers TLS, which the other drivers do by default. */
    private static HikariDataSource open(ServerAddress address) {
        if (address.mysql() && !MysqlParameters.hasMode(address.settings())) {
            try {
                return open(address, Map.of("sslMode", "trust"));
            } catch (GrowlerException e) {
                if (!String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
                    throw e;
                }
            }
        }
        return open(address, Map.of());
    }

    private static HikariDataSource open(ServerAddress address, Map<String, String> more) {
        var config = new HikariConfig();
        config.setPoolName("growler-catalog");
        config.setDriverClassName(address.mysql() ? "org.mariadb.jdbc.Driver" : "org.postgresql.Driver");
        config.setJdbcUrl(address.url());
        address.settings().forEach(config::addDataSourceProperty);
        more.forEach(config::addDataSourceProperty);
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(0);
        // A commit must see what was committed while it waited for the lock.
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        try {
            return new HikariDataSource(config);
        } catch (RuntimeException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            boolean refused = cause instanceof SQLException failure
                    && String.valueOf(failure.getSQLState()).startsWith("28");
            throw new GrowlerException(
                    refused ? SqlState.NOT_AUTHENTICATED : SqlState.CANNOT_CONNECT,
                    "Cannot connect to the catalog %s: %s".formatted(address, cause.getMessage()),
                    e);
        }
    }
}
