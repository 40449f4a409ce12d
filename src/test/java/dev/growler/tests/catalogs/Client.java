package dev.growler.tests.catalogs;

import dev.growler.tests.Warehouse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A connection to any catalog. */
record Client(Connection connection) implements AutoCloseable {
    /** The properties name the target. */
    static Client of(Map<String, String> properties) throws SQLException {
        var all = new Properties();
        all.putAll(properties);
        return new Client(DriverManager.getConnection("jdbc:growler:", all));
    }

    /** Gives the notices. */
    String run(String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(script);
            return statement.getWarnings() == null
                    ? ""
                    : statement.getWarnings().getMessage();
        }
    }

    List<String> rows(String query) throws SQLException {
        return Warehouse.rows(connection, query);
    }

    String value(String query) throws SQLException {
        return String.join("\n", rows(query));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
