package dev.growler.jdbc;

import dev.growler.executor.result.DataType;
import dev.growler.jdbc.value.JdbcType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;

/** The types that a statement's parameters are compared with or stored as. One that nothing decides is OTHER. */
public final class GrowlerParameterMetaData implements ParameterMetaData, SelfWrapper {
    private final List<Optional<DataType>> types;

    GrowlerParameterMetaData(List<Optional<DataType>> types) {
        this.types = types;
    }

    private Optional<DataType> type(int position) throws SQLException {
        return types.get(SqlExceptions.checkPosition("parameter", position, types.size()));
    }

    private Optional<JdbcType> jdbcType(int position) throws SQLException {
        return type(position).map(JdbcType::of);
    }

    @Override
    public int getParameterCount() {
        return types.size();
    }

    @Override
    public int getParameterType(int position) throws SQLException {
        return jdbcType(position).map(JdbcType::code).orElse(Types.OTHER);
    }

    @Override
    public String getParameterTypeName(int position) throws SQLException {
        return type(position).map(DataType::name).orElse("UNKNOWN");
    }

    @Override
    public String getParameterClassName(int position) throws SQLException {
        return jdbcType(position).map(type -> type.objectClass().getName()).orElse(Object.class.getName());
    }

    @Override
    public int getPrecision(int position) throws SQLException {
        return jdbcType(position).map(JdbcType::precision).orElse(0);
    }

    @Override
    public int getScale(int position) throws SQLException {
        return jdbcType(position).map(JdbcType::scale).orElse(0);
    }

    @Override
    public boolean isSigned(int position) throws SQLException {
        return jdbcType(position).map(JdbcType::signed).orElse(false);
    }

    @Override
    public int isNullable(int position) {
        return parameterNullableUnknown;
    }

    @Override
    public int getParameterMode(int position) {
        return parameterModeIn;
    }
}
