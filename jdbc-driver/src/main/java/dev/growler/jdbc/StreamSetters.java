package dev.growler.jdbc;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The setters of streams and large objects. Each is read at once, into memory. */
public interface StreamSetters extends PreparedStatement {
    @Override
    default void setAsciiStream(int position, @Nullable InputStream value, int length) throws SQLException {
        setString(
                position, text(value == null ? null : new InputStreamReader(value, StandardCharsets.US_ASCII), length));
    }

    @Override
    default void setBinaryStream(int position, @Nullable InputStream value, int length) throws SQLException {
        setBytes(position, bytes(value, length));
    }

    @Override
    default void setCharacterStream(int position, @Nullable Reader value, int length) throws SQLException {
        setString(position, text(value, length));
    }

    @Override
    default void setBlob(int position, @Nullable Blob value) throws SQLException {
        setBinaryStream(position, value == null ? null : value.getBinaryStream());
    }

    @Override
    default void setClob(int position, @Nullable Clob value) throws SQLException {
        setCharacterStream(position, value == null ? null : value.getCharacterStream());
    }

    @Override
    default void setNCharacterStream(int position, @Nullable Reader value, long length) throws SQLException {
        setString(position, text(value, length));
    }

    @Override
    default void setNClob(int position, @Nullable NClob value) throws SQLException {
        setCharacterStream(position, value == null ? null : value.getCharacterStream());
    }

    @Override
    default void setClob(int position, @Nullable Reader value, long length) throws SQLException {
        setString(position, text(value, length));
    }

    @Override
    default void setBlob(int position, @Nullable InputStream value, long length) throws SQLException {
        setBytes(position, bytes(value, length));
    }

    @Override
    default void setNClob(int position, @Nullable Reader value, long length) throws SQLException {
        setString(position, text(value, length));
    }

    @Override
    default void setAsciiStream(int position, @Nullable InputStream value, long length) throws SQLException {
        setString(
                position, text(value == null ? null : new InputStreamReader(value, StandardCharsets.US_ASCII), length));
    }

    @Override
    default void setBinaryStream(int position, @Nullable InputStream value, long length) throws SQLException {
        setBytes(position, bytes(value, length));
    }

    @Override
    default void setCharacterStream(int position, @Nullable Reader value, long length) throws SQLException {
        setString(position, text(value, length));
    }

    @Override
    default void setAsciiStream(int position, @Nullable InputStream value) throws SQLException {
        setString(
                position,
                text(
                        value == null ? null : new InputStreamReader(value, StandardCharsets.US_ASCII),
                        Integer.MAX_VALUE));
    }

    @Override
    default void setBinaryStream(int position, @Nullable InputStream value) throws SQLException {
        setBytes(position, bytes(value, Integer.MAX_VALUE));
    }

    @Override
    default void setCharacterStream(int position, @Nullable Reader value) throws SQLException {
        setString(position, text(value, Integer.MAX_VALUE));
    }

    @Override
    default void setNCharacterStream(int position, @Nullable Reader value) throws SQLException {
        setString(position, text(value, Integer.MAX_VALUE));
    }

    @Override
    default void setClob(int position, @Nullable Reader value) throws SQLException {
        setString(position, text(value, Integer.MAX_VALUE));
    }

    @Override
    default void setBlob(int position, @Nullable InputStream value) throws SQLException {
        setBytes(position, bytes(value, Integer.MAX_VALUE));
    }

    @Override
    default void setNClob(int position, @Nullable Reader value) throws SQLException {
        setString(position, text(value, Integer.MAX_VALUE));
    }

    private static byte @Nullable [] bytes(@Nullable InputStream stream, long length) throws SQLException {
        try {
            return stream == null ? null : stream.readNBytes(limit(length));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static @Nullable String text(@Nullable Reader reader, long length) throws SQLException {
        if (reader == null) {
            return null;
        }
        var text = new StringBuilder();
        var buffer = new char[8192];
        try {
            for (int count = 0; count >= 0 && text.length() < limit(length); ) {
                count = reader.read(buffer, 0, Math.min(buffer.length, limit(length) - text.length()));
                text.append(buffer, 0, Math.max(0, count));
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        return text.toString();
    }

    /** Some callers say "all of it" with a negative length. */
    private static int limit(long length) {
        return length < 0 ? Integer.MAX_VALUE : GrowlerStatement.narrow(length);
    }

    private static SQLException unreadable(IOException cause) {
        return SqlExceptions.translate(
                new GrowlerException(SqlState.IO_ERROR, "Cannot read the parameter: " + cause.getMessage(), cause));
    }
}
