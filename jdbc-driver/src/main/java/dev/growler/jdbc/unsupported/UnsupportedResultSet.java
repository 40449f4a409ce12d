package dev.growler.jdbc.unsupported;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;

/** Scrolling, updating and large objects. */
public interface UnsupportedResultSet extends ResultSet {
    @Deprecated
    @Override
    default BigDecimal getBigDecimal(int position, int scale) throws SQLException {
        throw Unsupported.feature("ResultSet.getBigDecimal(int, int)");
    }

    @Deprecated
    @Override
    default InputStream getUnicodeStream(int position) throws SQLException {
        throw Unsupported.feature("ResultSet.getUnicodeStream");
    }

    @Deprecated
    @Override
    default BigDecimal getBigDecimal(String label, int scale) throws SQLException {
        throw Unsupported.feature("ResultSet.getBigDecimal(String, int)");
    }

    @Deprecated
    @Override
    default InputStream getUnicodeStream(String label) throws SQLException {
        throw Unsupported.feature("ResultSet.getUnicodeStream");
    }

    @Override
    default String getCursorName() throws SQLException {
        throw Unsupported.feature("ResultSet.getCursorName");
    }

    @Override
    default boolean isBeforeFirst() throws SQLException {
        throw Unsupported.feature("ResultSet.isBeforeFirst");
    }

    @Override
    default boolean isLast() throws SQLException {
        throw Unsupported.feature("ResultSet.isLast");
    }

    @Override
    default void beforeFirst() throws SQLException {
        throw Unsupported.feature("ResultSet.beforeFirst");
    }

    @Override
    default void afterLast() throws SQLException {
        throw Unsupported.feature("ResultSet.afterLast");
    }

    @Override
    default boolean first() throws SQLException {
        throw Unsupported.feature("ResultSet.first");
    }

    @Override
    default boolean last() throws SQLException {
        throw Unsupported.feature("ResultSet.last");
    }

    @Override
    default boolean absolute(int row) throws SQLException {
        throw Unsupported.feature("ResultSet.absolute");
    }

    @Override
    default boolean relative(int rows) throws SQLException {
        throw Unsupported.feature("ResultSet.relative");
    }

    @Override
    default boolean previous() throws SQLException {
        throw Unsupported.feature("ResultSet.previous");
    }

    @Override
    default boolean rowUpdated() throws SQLException {
        throw Unsupported.feature("ResultSet.rowUpdated");
    }

    @Override
    default boolean rowInserted() throws SQLException {
        throw Unsupported.feature("ResultSet.rowInserted");
    }

    @Override
    default boolean rowDeleted() throws SQLException {
        throw Unsupported.feature("ResultSet.rowDeleted");
    }

    @Override
    default void updateNull(int position) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNull");
    }

    @Override
    default void updateBoolean(int position, boolean value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBoolean");
    }

    @Override
    default void updateByte(int position, byte value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateByte");
    }

    @Override
    default void updateShort(int position, short value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateShort");
    }

    @Override
    default void updateInt(int position, int value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateInt");
    }

    @Override
    default void updateLong(int position, long value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateLong");
    }

    @Override
    default void updateFloat(int position, float value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateFloat");
    }

    @Override
    default void updateDouble(int position, double value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateDouble");
    }

    @Override
    default void updateBigDecimal(int position, BigDecimal value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBigDecimal");
    }

    @Override
    default void updateString(int position, String value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateString");
    }

    @Override
    default void updateBytes(int position, byte[] value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBytes");
    }

    @Override
    default void updateDate(int position, Date value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateDate");
    }

    @Override
    default void updateTime(int position, Time value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateTime");
    }

    @Override
    default void updateTimestamp(int position, Timestamp value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateTimestamp");
    }

    @Override
    default void updateAsciiStream(int position, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateAsciiStream");
    }

    @Override
    default void updateBinaryStream(int position, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBinaryStream");
    }

    @Override
    default void updateCharacterStream(int position, Reader value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateCharacterStream");
    }

    @Override
    default void updateObject(int position, Object value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateObject");
    }

    @Override
    default void updateObject(int position, Object value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateObject");
    }

    @Override
    default void updateNull(String label) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNull");
    }

    @Override
    default void updateBoolean(String label, boolean value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBoolean");
    }

    @Override
    default void updateByte(String label, byte value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateByte");
    }

    @Override
    default void updateShort(String label, short value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateShort");
    }

    @Override
    default void updateInt(String label, int value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateInt");
    }

    @Override
    default void updateLong(String label, long value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateLong");
    }

    @Override
    default void updateFloat(String label, float value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateFloat");
    }

    @Override
    default void updateDouble(String label, double value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateDouble");
    }

    @Override
    default void updateBigDecimal(String label, BigDecimal value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBigDecimal");
    }

    @Override
    default void updateString(String label, String value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateString");
    }

    @Override
    default void updateBytes(String label, byte[] value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBytes");
    }

    @Override
    default void updateDate(String label, Date value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateDate");
    }

    @Override
    default void updateTime(String label, Time value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateTime");
    }

    @Override
    default void updateTimestamp(String label, Timestamp value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateTimestamp");
    }

    @Override
    default void updateAsciiStream(String label, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateAsciiStream");
    }

    @Override
    default void updateBinaryStream(String label, InputStream value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBinaryStream");
    }

    @Override
    default void updateCharacterStream(String label, Reader value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateCharacterStream");
    }

    @Override
    default void updateObject(String label, Object value, int length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateObject");
    }

    @Override
    default void updateObject(String label, Object value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateObject");
    }

    @Override
    default void insertRow() throws SQLException {
        throw Unsupported.feature("ResultSet.insertRow");
    }

    @Override
    default void updateRow() throws SQLException {
        throw Unsupported.feature("ResultSet.updateRow");
    }

    @Override
    default void deleteRow() throws SQLException {
        throw Unsupported.feature("ResultSet.deleteRow");
    }

    @Override
    default void refreshRow() throws SQLException {
        throw Unsupported.feature("ResultSet.refreshRow");
    }

    @Override
    default void cancelRowUpdates() throws SQLException {
        throw Unsupported.feature("ResultSet.cancelRowUpdates");
    }

    @Override
    default void moveToInsertRow() throws SQLException {
        throw Unsupported.feature("ResultSet.moveToInsertRow");
    }

    @Override
    default void moveToCurrentRow() throws SQLException {
        throw Unsupported.feature("ResultSet.moveToCurrentRow");
    }

    @Override
    default Ref getRef(int position) throws SQLException {
        throw Unsupported.feature("ResultSet.getRef");
    }

    @Override
    default Ref getRef(String label) throws SQLException {
        throw Unsupported.feature("ResultSet.getRef");
    }

    @Override
    default URL getURL(int position) throws SQLException {
        throw Unsupported.feature("ResultSet.getURL");
    }

    @Override
    default URL getURL(String label) throws SQLException {
        throw Unsupported.feature("ResultSet.getURL");
    }

    @Override
    default void updateRef(int position, Ref value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateRef");
    }

    @Override
    default void updateRef(String label, Ref value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateRef");
    }

    @Override
    default void updateBlob(int position, Blob value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBlob");
    }

    @Override
    default void updateBlob(String label, Blob value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBlob");
    }

    @Override
    default void updateClob(int position, Clob value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateClob");
    }

    @Override
    default void updateClob(String label, Clob value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateClob");
    }

    @Override
    default void updateArray(int position, Array value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateArray");
    }

    @Override
    default void updateArray(String label, Array value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateArray");
    }

    @Override
    default RowId getRowId(int position) throws SQLException {
        throw Unsupported.feature("ResultSet.getRowId");
    }

    @Override
    default RowId getRowId(String label) throws SQLException {
        throw Unsupported.feature("ResultSet.getRowId");
    }

    @Override
    default void updateRowId(int position, RowId value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateRowId");
    }

    @Override
    default void updateRowId(String label, RowId value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateRowId");
    }

    @Override
    default void updateNString(int position, String value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNString");
    }

    @Override
    default void updateNString(String label, String value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNString");
    }

    @Override
    default void updateNClob(int position, NClob value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNClob");
    }

    @Override
    default void updateNClob(String label, NClob value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNClob");
    }

    @Override
    default NClob getNClob(int position) throws SQLException {
        throw Unsupported.feature("ResultSet.getNClob");
    }

    @Override
    default NClob getNClob(String label) throws SQLException {
        throw Unsupported.feature("ResultSet.getNClob");
    }

    @Override
    default SQLXML getSQLXML(int position) throws SQLException {
        throw Unsupported.feature("ResultSet.getSQLXML");
    }

    @Override
    default SQLXML getSQLXML(String label) throws SQLException {
        throw Unsupported.feature("ResultSet.getSQLXML");
    }

    @Override
    default void updateSQLXML(int position, SQLXML value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateSQLXML");
    }

    @Override
    default void updateSQLXML(String label, SQLXML value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateSQLXML");
    }

    @Override
    default void updateNCharacterStream(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNCharacterStream");
    }

    @Override
    default void updateNCharacterStream(String label, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNCharacterStream");
    }

    @Override
    default void updateAsciiStream(int position, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateAsciiStream");
    }

    @Override
    default void updateBinaryStream(int position, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBinaryStream");
    }

    @Override
    default void updateCharacterStream(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateCharacterStream");
    }

    @Override
    default void updateAsciiStream(String label, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateAsciiStream");
    }

    @Override
    default void updateBinaryStream(String label, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBinaryStream");
    }

    @Override
    default void updateCharacterStream(String label, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateCharacterStream");
    }

    @Override
    default void updateBlob(int position, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBlob");
    }

    @Override
    default void updateBlob(String label, InputStream value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBlob");
    }

    @Override
    default void updateClob(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateClob");
    }

    @Override
    default void updateClob(String label, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateClob");
    }

    @Override
    default void updateNClob(int position, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNClob");
    }

    @Override
    default void updateNClob(String label, Reader value, long length) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNClob");
    }

    @Override
    default void updateNCharacterStream(int position, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNCharacterStream");
    }

    @Override
    default void updateNCharacterStream(String label, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNCharacterStream");
    }

    @Override
    default void updateAsciiStream(int position, InputStream value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateAsciiStream");
    }

    @Override
    default void updateBinaryStream(int position, InputStream value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBinaryStream");
    }

    @Override
    default void updateCharacterStream(int position, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateCharacterStream");
    }

    @Override
    default void updateAsciiStream(String label, InputStream value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateAsciiStream");
    }

    @Override
    default void updateBinaryStream(String label, InputStream value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBinaryStream");
    }

    @Override
    default void updateCharacterStream(String label, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateCharacterStream");
    }

    @Override
    default void updateBlob(int position, InputStream value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBlob");
    }

    @Override
    default void updateBlob(String label, InputStream value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateBlob");
    }

    @Override
    default void updateClob(int position, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateClob");
    }

    @Override
    default void updateClob(String label, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateClob");
    }

    @Override
    default void updateNClob(int position, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNClob");
    }

    @Override
    default void updateNClob(String label, Reader value) throws SQLException {
        throw Unsupported.feature("ResultSet.updateNClob");
    }
}
