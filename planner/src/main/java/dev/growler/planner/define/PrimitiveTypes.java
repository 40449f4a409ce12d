package dev.growler.planner.define;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.TypeName;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Maps the names of simple types to Iceberg's. A type that Iceberg lacks takes the nearest that loses nothing. */
final class PrimitiveTypes {
    static final int MAX_PRECISION = 38;
    private static final int MICROSECOND_DIGITS = 6;
    private static final List<String> COMMON = List.of(
            "BOOLEAN",
            "INTEGER",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL",
            "DATE",
            "TIME",
            "TIMESTAMP",
            "TIMESTAMPTZ",
            "VARCHAR",
            "STRING",
            "UUID",
            "BLOB");

    private static final Set<Type.TypeID> UNSIZED =
            Set.of(Type.TypeID.BOOLEAN, Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.DATE, Type.TypeID.UUID);

    private PrimitiveTypes() {}

    static Type of(TypeName.Simple type, int formatVersion, String column) {
        List<Integer> arguments = type.arguments();
        Type stored = switch (type.name()) {
            case "BOOLEAN", "BOOL", "LOGICAL" -> Types.BooleanType.get();
            case "INTEGER",
                    "INT",
                    "INT4",
                    "INT32",
                    "SIGNED",
                    "SMALLINT",
                    "INT2",
                    "INT16",
                    "SHORT",
                    "TINYINT",
                    "INT1",
                    "BYTE",
                    "UTINYINT",
                    "UINT8",
                    "USMALLINT",
                    "UINT16" -> Types.IntegerType.get();
            case "BIGINT", "INT8", "INT64", "LONG", "UINTEGER", "UINT32" -> Types.LongType.get();
            case "UBIGINT", "UINT64" -> Types.DecimalType.of(20, 0);
            case "HUGEINT", "INT128", "UHUGEINT", "UINT128" -> Types.DecimalType.of(MAX_PRECISION, 0);
            case "FLOAT" ->
                !arguments.isEmpty() && arguments.get(0) > 24 ? Types.DoubleType.get() : Types.FloatType.get();
            case "FLOAT4", "REAL" -> Types.FloatType.get();
            case "DOUBLE", "DOUBLE PRECISION", "FLOAT8" -> Types.DoubleType.get();
            case "DECIMAL", "DEC", "NUMERIC" -> decimal(type, column);
            case "DATE" -> Types.DateType.get();
            case "TIME", "TIME WITHOUT TIME ZONE" -> Types.TimeType.get();
            case "TIMESTAMP",
                    "DATETIME",
                    "TIMESTAMP WITHOUT TIME ZONE",
                    "TIMESTAMP_NTZ",
                    "TIMESTAMP_S",
                    "TIMESTAMP_MS",
                    "TIMESTAMP_US" -> timestamp(false, wantsNanos(arguments) && formatVersion >= 3);
            case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE", "TIMESTAMP_LTZ" ->
                timestamp(true, wantsNanos(arguments) && formatVersion >= 3);
            case "TIMESTAMP_NS" -> timestamp(false, formatVersion >= 3);
            case "TIMESTAMPTZ_NS" -> timestamp(true, formatVersion >= 3);
            case "VARCHAR",
                    "STRING",
                    "TEXT",
                    "CHAR",
                    "BPCHAR",
                    "NVARCHAR",
                    "CHARACTER",
                    "CHARACTER VARYING",
                    "CHAR VARYING",
                    "JSON",
                    "ENUM" -> Types.StringType.get();
            case "UUID", "GUID" -> Types.UUIDType.get();
            case "BLOB", "BINARY", "BYTEA", "VARBINARY" -> Types.BinaryType.get();
            case "FIXED" -> fixed(type, column);
            case "VARIANT", "UNKNOWN" -> {
                if (formatVersion < 3) {
                    throw refusal(type, column, "it needs TBLPROPERTIES ('format-version' = '3')");
                }
                yield type.name().equals("VARIANT") ? Types.VariantType.get() : Types.UnknownType.get();
            }
            case "INTERVAL" ->
                throw refusal(
                        type,
                        column,
                        "Iceberg has no such type. Cast it to VARCHAR, or store epoch(%s) in seconds"
                                .formatted(column));
            case "NULL", "\"NULL\"" ->
                throw refusal(type, column, "a bare NULL has no type. Give it one, as in CAST(NULL AS VARCHAR)");
            case "TUPLE" ->
                throw refusal(type, column, "its fields have no names. Cast it to a STRUCT(name type, ...)");
            case "TIMETZ",
                    "TIME WITH TIME ZONE",
                    "TIME_NS",
                    "BIT",
                    "BITSTRING",
                    "BIGNUM",
                    "VARINT",
                    "UNION",
                    "GEOMETRY" ->
                throw refusal(type, column, "no type here can hold it. Write CAST(%s AS VARCHAR)".formatted(column));
            default ->
                throw new GrowlerException(
                        SqlState.UNKNOWN_OBJECT,
                        "There is no type " + type.name() + Names.suggestion(type.name(), COMMON));
        };
        if (!arguments.isEmpty() && UNSIZED.contains(stored.typeId())) {
            throw refusal(type, column, "it takes no number in brackets");
        } else if (stored.typeId() == Type.TypeID.TIME && wantsNanos(arguments)) {
            throw refusal(type, column, "Iceberg's times end at microseconds");
        }
        return stored;
    }

    private static boolean wantsNanos(List<Integer> arguments) {
        return !arguments.isEmpty() && arguments.get(0) > MICROSECOND_DIGITS;
    }

    private static Type timestamp(boolean zoned, boolean nanos) {
        if (nanos) {
            return zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
        }
        return zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
    }

    /** A bare DECIMAL is DuckDB's. */
    private static Type decimal(TypeName.Simple type, String column) {
        List<Integer> arguments = type.arguments().isEmpty() ? List.of(18, 3) : type.arguments();
        int precision = arguments.get(0);
        int scale = arguments.size() > 1 ? arguments.get(1) : 0;
        if (arguments.size() > 2 || precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw refusal(type, column, "it takes a precision from 1 to 38, and a scale from 0 to the precision");
        }
        return Types.DecimalType.of(precision, scale);
    }

    private static Type fixed(TypeName.Simple type, String column) {
        if (type.arguments().size() != 1 || type.arguments().get(0) < 1) {
            throw refusal(type, column, "it takes a number of bytes, as in FIXED(16)");
        }
        return Types.FixedType.ofLength(type.arguments().get(0));
    }

    private static GrowlerException refusal(TypeName.Simple type, String column, String reason) {
        return new GrowlerException(
                SqlState.INVALID_DEFINITION,
                "Column %s cannot have the type %s: %s".formatted(column, type.name(), reason));
    }
}
