package dev.growler.jdbc.unsupported;

import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;

/** Streams, large objects and descriptions of parameters. */
public interface UnsupportedPreparedStatement extends PreparedStatement {
    @Override
    default void setAsciiStream(int position, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setAsciiStream");
    }

    @Deprecated
    @Override
    default void setUnicodeStream(int position, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setUnicodeStream");
    }

    @Override
    default void setBinaryStream(int position, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setBinaryStream");
    }

    @Override
    default void setCharacterStream(int position, Reader value, int length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setCharacterStream");
    }

    @Override
    default void setRef(int position, Ref value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setRef");
    }

    @Override
    default void setBlob(int position, Blob value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setBlob");
    }

    @Override
    default void setClob(int position, Clob value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setClob");
    }

    @Override
    default void setURL(int position, URL value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setURL");
    }

    @Override
    default void setRowId(int position, RowId value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setRowId");
    }

    @Override
    default void setNCharacterStream(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setNCharacterStream");
    }

    @Override
    default void setNClob(int position, NClob value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setNClob");
    }

    @Override
    default void setClob(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setClob");
    }

    @Override
    default void setBlob(int position, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setBlob");
    }

    @Override
    default void setNClob(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setNClob");
    }

    @Override
    default void setSQLXML(int position, SQLXML value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setSQLXML");
    }

    @Override
    default void setAsciiStream(int position, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setAsciiStream");
    }

    @Override
    default void setBinaryStream(int position, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setBinaryStream");
    }

    @Override
    default void setCharacterStream(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setCharacterStream");
    }

    @Override
    default void setAsciiStream(int position, InputStream value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setAsciiStream");
    }

    @Override
    default void setBinaryStream(int position, InputStream value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setBinaryStream");
    }

    @Override
    default void setCharacterStream(int position, Reader value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setCharacterStream");
    }

    @Override
    default void setNCharacterStream(int position, Reader value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setNCharacterStream");
    }

    @Override
    default void setClob(int position, Reader value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setClob");
    }

    @Override
    default void setBlob(int position, InputStream value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setBlob");
    }

    @Override
    default void setNClob(int position, Reader value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setNClob");
    }
}
