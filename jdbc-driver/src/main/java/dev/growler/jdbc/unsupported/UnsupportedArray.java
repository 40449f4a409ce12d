package dev.growler.jdbc.unsupported;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Type maps, and an array as a result set. */
public interface UnsupportedArray extends Array {
    @Override
    default Object getArray(@Nullable Map<String, Class<?>> typeMap) throws SQLException {
        if (typeMap != null && !typeMap.isEmpty()) {
            throw Unsupported.feature("Array.getArray(Map)");
        }
        return getArray();
    }

    @Override
    default Object getArray(long position, int count, Map<String, Class<?>> typeMap) throws SQLException {
        throw Unsupported.feature("Array.getArray(long, int, Map)");
    }

    @Override
    default ResultSet getResultSet() throws SQLException {
        throw Unsupported.feature("Array.getResultSet");
    }

    @Override
    default ResultSet getResultSet(Map<String, Class<?>> typeMap) throws SQLException {
        throw Unsupported.feature("Array.getResultSet");
    }

    @Override
    default ResultSet getResultSet(long position, int count) throws SQLException {
        throw Unsupported.feature("Array.getResultSet");
    }

    @Override
    default ResultSet getResultSet(long position, int count, Map<String, Class<?>> typeMap) throws SQLException {
        throw Unsupported.feature("Array.getResultSet");
    }
}
