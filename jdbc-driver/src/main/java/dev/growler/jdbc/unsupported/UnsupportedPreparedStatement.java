package dev.growler.jdbc.unsupported;

import java.io.InputStream;
import java.net.URL;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;

/** Streams, large objects and descriptions of parameters. */
public interface UnsupportedPreparedStatement extends PreparedStatement {
    @Deprecated
    @Override
    default void setUnicodeStream(int position, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setUnicodeStream");
    }

    @Override
    default void setRef(int position, Ref value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setRef");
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
    default void setSQLXML(int position, SQLXML value) throws SQLException {
        throw Unsupported.feature("PreparedStatement.setSQLXML");
    }
}
