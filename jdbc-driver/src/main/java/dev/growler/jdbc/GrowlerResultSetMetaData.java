package dev.growler.jdbc;

import dev.growler.executor.result.Column;
import dev.growler.jdbc.value.JdbcType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The columns of a result. The engine does not trace them to tables, so their origin and nullability are unknown. */
public final class GrowlerResultSetMetaData implements ResultSetMetaData, SelfWrapper {
    private final List<Column> columns;

    GrowlerResultSetMetaData(List<Column> columns) {
        this.columns = columns;
    }

    private Column column(int position) throws SQLException {
        return columns.get(SqlExceptions.checkPosition("column", position, columns.size()));
    }

    private JdbcType type(int position) throws SQLException {
        return JdbcType.of(column(position).type());
    }

    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public String getColumnLabel(int position) throws SQLException {
        return column(position).name();
    }

    @Override
    public String getColumnName(int position) throws SQLException {
        return column(position).name();
    }

    @Override
    public int getColumnType(int position) throws SQLException {
        return type(position).code();
    }

    @Override
    public String getColumnTypeName(int position) throws SQLException {
        return column(position).type().name();
    }

    @Override
    public String getColumnClassName(int position) throws SQLException {
        return type(position).objectClass().getName();
    }

    @Override
    public int getPrecision(int position) throws SQLException {
        return type(position).precision();
    }

    @Override
    public int getScale(int position) throws SQLException {
        return type(position).scale();
    }

    @Override
    public int getColumnDisplaySize(int position) throws SQLException {
        return type(position).displaySize();
    }

    @Override
    public boolean isSigned(int position) throws SQLException {
        return type(position).signed();
    }

    @Override
    public boolean isCaseSensitive(int position) throws SQLException {
        return type(position).objectClass() == String.class;
    }

    @Override
    public int isNullable(int position) {
        return columnNullableUnknown;
    }

    @Override
    public String getCatalogName(int position) {
        return "";
    }

    @Override
    public String getSchemaName(int position) {
        return "";
    }

    @Override
    public String getTableName(int position) {
        return "";
    }

    @Override
    public boolean isSearchable(int position) {
        return true;
    }

    @Override
    public boolean isReadOnly(int position) {
        return true;
    }

    @Override
    public boolean isWritable(int position) {
        return false;
    }

    @Override
    public boolean isDefinitelyWritable(int position) {
        return false;
    }

    @Override
    public boolean isAutoIncrement(int position) {
        return false;
    }

    @Override
    public boolean isCurrency(int position) {
        return false;
    }
}
