package dev.growler.jdbc;

import dev.growler.jdbc.unsupported.Unsupported;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Map;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** The typed getters of a result set, each as a case of a more general one. */
public interface TypedGetters extends ResultSet {
    @Override
    default boolean getBoolean(int position) throws SQLException {
        Boolean value = getObject(position, Boolean.class);
        return value != null && value;
    }

    @Override
    default byte getByte(int position) throws SQLException {
        Byte value = getObject(position, Byte.class);
        return value == null ? 0 : value;
    }

    @Override
    default short getShort(int position) throws SQLException {
        Short value = getObject(position, Short.class);
        return value == null ? 0 : value;
    }

    @Override
    default int getInt(int position) throws SQLException {
        Integer value = getObject(position, Integer.class);
        return value == null ? 0 : value;
    }

    @Override
    default long getLong(int position) throws SQLException {
        Long value = getObject(position, Long.class);
        return value == null ? 0 : value;
    }

    @Override
    default float getFloat(int position) throws SQLException {
        Float value = getObject(position, Float.class);
        return value == null ? 0 : value;
    }

    @Override
    default double getDouble(int position) throws SQLException {
        Double value = getObject(position, Double.class);
        return value == null ? 0 : value;
    }

    @Override
    default @Nullable BigDecimal getBigDecimal(int position) throws SQLException {
        return getObject(position, BigDecimal.class);
    }

    @Override
    default byte @Nullable [] getBytes(int position) throws SQLException {
        return getObject(position, byte[].class);
    }

    @Override
    default @Nullable Date getDate(int position) throws SQLException {
        return getObject(position, Date.class);
    }

    @Override
    default @Nullable Time getTime(int position) throws SQLException {
        return getObject(position, Time.class);
    }

    @Override
    default @Nullable Timestamp getTimestamp(int position) throws SQLException {
        return getObject(position, Timestamp.class);
    }

    @Override
    default @Nullable Array getArray(int position) throws SQLException {
        return getObject(position, Array.class);
    }

    @Override
    default @Nullable String getNString(int position) throws SQLException {
        return getString(position);
    }

    @Override
    default @Nullable Reader getCharacterStream(int position) throws SQLException {
        String text = getString(position);
        return text == null ? null : new StringReader(text);
    }

    @Override
    default @Nullable Reader getNCharacterStream(int position) throws SQLException {
        return getCharacterStream(position);
    }

    @Override
    default @Nullable InputStream getBinaryStream(int position) throws SQLException {
        byte[] bytes = getBytes(position);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    default @Nullable InputStream getAsciiStream(int position) throws SQLException {
        String text = getString(position);
        return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
    }

    @Override
    default @Nullable Blob getBlob(int position) throws SQLException {
        byte[] bytes = getBytes(position);
        return bytes == null ? null : new SerialBlob(bytes);
    }

    @Override
    default @Nullable Clob getClob(int position) throws SQLException {
        String text = getString(position);
        return text == null ? null : new SerialClob(text.toCharArray());
    }

    @Override
    default @Nullable Object getObject(int position, @Nullable Map<String, Class<?>> typeMap) throws SQLException {
        if (typeMap != null && !typeMap.isEmpty()) {
            throw Unsupported.feature("ResultSet.getObject with a type map");
        }
        return getObject(position);
    }
}
