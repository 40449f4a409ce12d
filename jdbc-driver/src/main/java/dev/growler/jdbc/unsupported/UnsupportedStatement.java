package dev.growler.jdbc.unsupported;

import java.sql.SQLException;
import java.sql.Statement;

/** Generated keys and named cursors. */
public interface UnsupportedStatement extends Statement {
    @Override
    default void setCursorName(String name) throws SQLException {
        throw Unsupported.feature("Statement.setCursorName");
    }

    @Override
    default int executeUpdate(String sql, int[] keyColumns) throws SQLException {
        throw Unsupported.feature("Statement.executeUpdate(String, int[])");
    }

    @Override
    default int executeUpdate(String sql, String[] keyColumns) throws SQLException {
        throw Unsupported.feature("Statement.executeUpdate(String, String[])");
    }

    @Override
    default boolean execute(String sql, int[] keyColumns) throws SQLException {
        throw Unsupported.feature("Statement.execute(String, int[])");
    }

    @Override
    default boolean execute(String sql, String[] keyColumns) throws SQLException {
        throw Unsupported.feature("Statement.execute(String, String[])");
    }

    @Override
    default long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
        throw Unsupported.feature("Statement.executeLargeUpdate(String, int[])");
    }

    @Override
    default long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
        throw Unsupported.feature("Statement.executeLargeUpdate(String, String[])");
    }
}
