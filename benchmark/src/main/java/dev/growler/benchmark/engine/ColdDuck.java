package dev.growler.benchmark.engine;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The least that a new JVM can do to run statements through DuckDB's jar. Its arguments are a URL, and those. */
public final class ColdDuck {
    private ColdDuck() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0]);
                Statement statement = connection.createStatement()) {
            for (int i = 1; i < arguments.length; i++) {
                if (statement.execute(arguments[i])) {
                    ResultSet results = statement.getResultSet();
                    while (results.next()) {
                        System.out.println(results.getString(1));
                    }
                }
            }
        }
    }
}
