package dev.growler.jdbc.unsupported;

import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.util.Map;

/** Stored procedures, large objects and type maps. */
public interface UnsupportedConnection extends Connection {
    @Override
    default CallableStatement prepareCall(String sql) throws SQLException {
        throw Unsupported.feature("Connection.prepareCall");
    }

    @Override
    default CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        throw Unsupported.feature("Connection.prepareCall");
    }

    @Override
    default void setTypeMap(Map<String, Class<?>> typeMap) throws SQLException {
        throw Unsupported.feature("Connection.setTypeMap");
    }

    @Override
    default CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        throw Unsupported.feature("Connection.prepareCall");
    }

    @Override
    default Clob createClob() throws SQLException {
        throw Unsupported.feature("Connection.createClob");
    }

    @Override
    default Blob createBlob() throws SQLException {
        throw Unsupported.feature("Connection.createBlob");
    }

    @Override
    default NClob createNClob() throws SQLException {
        throw Unsupported.feature("Connection.createNClob");
    }

    @Override
    default SQLXML createSQLXML() throws SQLException {
        throw Unsupported.feature("Connection.createSQLXML");
    }

    @Override
    default Struct createStruct(String typeName, Object[] attributes) throws SQLException {
        throw Unsupported.feature("Connection.createStruct");
    }
}
