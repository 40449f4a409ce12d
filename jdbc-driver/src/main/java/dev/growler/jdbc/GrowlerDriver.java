package dev.growler.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Opens URLs of the form {@code jdbc:growler:TARGET[?key=value&…]}. It names no class of the engine, which is loaded
 * only when it is needed, and from growler-jdbc.jar apart from the application.
 */
public final class GrowlerDriver implements Driver {
    static final String PREFIX = "jdbc:growler:";

    static {
        try {
            DriverManager.registerDriver(new GrowlerDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        return acceptsURL(url) ? EngineLoader.driver().connect(url, properties) : null;
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        if (url == null) {
            throw new SQLException("The URL is null", "08001");
        }
        return url.startsWith(PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) throws SQLException {
        return EngineLoader.driver().getPropertyInfo(url, properties);
    }

    @Override
    public int getMajorVersion() {
        return EngineLoader.driver().getMajorVersion();
    }

    @Override
    public int getMinorVersion() {
        return EngineLoader.driver().getMinorVersion();
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return EngineLoader.driver().getParentLogger();
    }
}
