package dev.growler.jdbc;

import dev.growler.cluster.ClusterWork;
import dev.growler.common.SqlState;
import dev.growler.executor.Engine;
import dev.growler.executor.Preload;
import dev.growler.executor.Session;
import dev.growler.executor.session.ConnectionProperty;
import dev.growler.ingest.IngestHandlers;
import dev.growler.jdbc.unsupported.Unsupported;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The driver behind {@link GrowlerDriver}, which may have loaded it apart from the application. */
public final class EngineDriver implements Driver {
    /** Holds the engine that all connections of the process share, from the first of them on. */
    private static final class Shared {
        static final Engine ENGINE = new Engine(new IngestHandlers(), ClusterWork::of);
    }

    /** For a program that is about to connect, and has other work to do first. */
    public static void preload() {
        Preload.start();
    }

    public static String version() {
        return Version.CURRENT.text();
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Address address = Address.parse(url, properties == null ? new Properties() : properties);
        Session session = SqlExceptions.translating(() -> Shared.ENGINE.open(address.target(), address.properties()));
        return new GrowlerConnection(session, address);
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        if (url == null) {
            throw SqlExceptions.of(SqlState.CANNOT_CONNECT, "The URL is null");
        }
        return url.startsWith(Address.PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
        Properties given = properties == null ? new Properties() : properties;
        return Arrays.stream(ConnectionProperty.values())
                .map(property -> {
                    var info = new DriverPropertyInfo(
                            property.key(),
                            given.getProperty(property.key(), property.initial().orElse(null)));
                    info.description = property.description();
                    info.choices = property.choices().isEmpty()
                            ? null
                            : property.choices().toArray(String[]::new);
                    return info;
                })
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return Version.CURRENT.major();
    }

    @Override
    public int getMinorVersion() {
        return Version.CURRENT.minor();
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw Unsupported.feature("Driver.getParentLogger");
    }
}
