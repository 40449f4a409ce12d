package dev.growler.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** For containers and pools that want a bean. Any property of the driver can be given in the URL. */
public final class GrowlerDataSource implements DataSource {
    private final GrowlerDriver driver = new GrowlerDriver();
    private final Properties properties = new Properties();
    private String url = "jdbc:growler:";
    private int loginTimeout;
    private @Nullable PrintWriter logWriter;

    public String getUrl() {
        return url;
    }

    public void setUrl(String url) {
        this.url = url;
    }

    public void setUser(String user) {
        setProperty("user", user);
    }

    public void setPassword(String password) {
        setProperty("password", password);
    }

    public void setProperty(String key, @Nullable String value) {
        properties.compute(key, (same, old) -> value);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return getConnection(null, null);
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        var all = (Properties) properties.clone();
        all.compute("user", (key, old) -> user == null ? old : user);
        all.compute("password", (key, old) -> password == null ? old : password);
        Connection connection = driver.connect(url, all);
        if (connection == null) {
            throw new SQLException("The URL must start with jdbc:growler:", "08001");
        }
        return connection;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return driver.getParentLogger();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("This data source is not a " + type.getName(), "22023");
        }
        return type.cast(this);
    }
}
