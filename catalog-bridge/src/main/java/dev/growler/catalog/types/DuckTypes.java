package dev.growler.catalog.types;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The DuckDB type that holds each Iceberg type. */
public final class DuckTypes {
    private DuckTypes() {}

    public static Sql of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> Sql.of("BOOLEAN");
            case INTEGER, UNKNOWN -> Sql.of("INTEGER");
            case LONG -> Sql.of("BIGINT");
            case FLOAT -> Sql.of("FLOAT");
            case DOUBLE -> Sql.of("DOUBLE");
            case DATE -> Sql.of("DATE");
            case TIME -> Sql.of("TIME");
            case TIMESTAMP -> isZoned(type) ? Sql.of("TIMESTAMP WITH TIME ZONE") : Sql.of("TIMESTAMP");
            case TIMESTAMP_NANO -> isZoned(type) ? Sql.of("TIMESTAMPTZ_NS") : Sql.of("TIMESTAMP_NS");
            case STRING -> Sql.of("VARCHAR");
            case UUID -> Sql.of("UUID");
            case FIXED, BINARY -> Sql.of("BLOB");
            case VARIANT -> Sql.of("VARIANT");
            case DECIMAL -> {
                var decimal = (Types.DecimalType) type;
                yield Sql.of("DECIMAL(?,?)", Sql.number(decimal.precision()), Sql.number(decimal.scale()));
            }
            case LIST -> Sql.of("?[]", of(type.asListType().elementType()));
            case MAP ->
                Sql.of(
                        "MAP(?, ?)",
                        of(type.asMapType().keyType()),
                        of(type.asMapType().valueType()));
            case STRUCT ->
                Sql.of(
                        "STRUCT(?)",
                        Sql.list(
                                type.asStructType().fields(),
                                field -> Sql.of("? ?", Sql.name(field.name()), of(field.type()))));
            default -> throw new GrowlerException(SqlState.NOT_SUPPORTED, "The type " + type + " is not supported");
        };
    }

    public static Sql cast(Sql value, Type type) {
        return Sql.of("CAST(? AS ?)", value, of(type));
    }

    public static boolean isZoned(Type type) {
        return (type instanceof Types.TimestampType micros && micros.shouldAdjustToUTC())
                || (type instanceof Types.TimestampNanoType nanos && nanos.shouldAdjustToUTC());
    }

    public static boolean isFloating(Type type) {
        return type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
    }
}
