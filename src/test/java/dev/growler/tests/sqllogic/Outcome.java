package dev.growler.tests.sqllogic;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.PgResultSet;

/** What a statement did, with its rows spelled as a script spells them. */
sealed interface Outcome {
    String describe();

    /** If the rows have come through the server, the types are PostgreSQL's names for those of their columns. */
    record Rows(int columns, List<String> rows, List<String> types) implements Outcome {
        Rows(int columns, List<String> rows) {
            this(columns, rows, List.of());
        }

        Rows sorted() {
            return new Rows(columns, rows.stream().sorted().toList());
        }

        @Override
        public String describe() {
            return "%d row(s) of %d column(s)\n%s".formatted(rows.size(), columns, String.join("\n", rows));
        }
    }

    record Count(long rows) implements Outcome {
        @Override
        public String describe() {
            return "update count " + rows;
        }
    }

    record Refused(SQLException error) implements Outcome {
        @Override
        public String describe() {
            return "error " + error.getSQLState() + ": " + error.getMessage();
        }
    }

    /** That of the last statement. It reads every row of each, since a streamed query may fail at its last one. */
    static Outcome of(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(!connection.isWrapperFor(PGConnection.class));
            Outcome last = new Count(0);
            for (boolean rows = statement.execute(sql);
                    rows || statement.getLargeUpdateCount() >= 0;
                    rows = statement.getMoreResults()) {
                last = rows ? read(statement.getResultSet()) : new Count(statement.getLargeUpdateCount());
            }
            return last;
        } catch (SQLException e) {
            return new Refused(e);
        }
    }

    private static Rows read(ResultSet results) throws SQLException {
        int columns = results.getMetaData().getColumnCount();
        List<String> rows = new ArrayList<>();
        while (results.next()) {
            StringJoiner row = new StringJoiner("\t");
            for (int column = 1; column <= columns; column++) {
                String value = results.getString(column);
                row.add(value == null ? "NULL" : value.isEmpty() ? "(empty)" : value);
            }
            rows.add(row.toString());
        }
        var types = new ArrayList<String>();
        for (int column = 1; column <= columns && results.isWrapperFor(PgResultSet.class); column++) {
            types.add(results.getMetaData().getColumnTypeName(column));
        }
        return new Rows(columns, rows, types);
    }
}
