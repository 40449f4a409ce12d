package dev.growler.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A connection to a warehouse, for the tests of what an SQL script cannot say. */
public final class Warehouse implements AutoCloseable {
    private final Path folder;
    private final Connection connection;

    public Warehouse(Path folder) throws SQLException {
        this(folder, Map.of());
    }

    public Warehouse(Path folder, Map<String, String> options) throws SQLException {
        var properties = new Properties();
        properties.putAll(options);
        properties.setProperty("target", folder.toString());
        this.folder = folder;
        this.connection = DriverManager.getConnection("jdbc:growler:", properties);
    }

    public Connection connection() {
        return connection;
    }

    public void run(String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(script);
        }
    }

    /** Each row's values, with a space between them. */
    public List<String> rows(String query) throws SQLException {
        return rows(connection, query);
    }

    public static List<String> rows(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            var rows = new ArrayList<String>();
            while (results.next()) {
                var row = new StringJoiner(" ");
                for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                    row.add(String.valueOf(results.getString(i)));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    public String value(String query) throws SQLException {
        List<String> rows = rows(query);
        assertThat(rows).as(query).hasSize(1);
        return rows.get(0);
    }

    /** Every file and folder, from the warehouse's own down. */
    public List<Path> contents() throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted().toList();
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
