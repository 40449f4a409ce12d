package dev.growler.server.types;

import dev.growler.executor.result.TypeKind;
import java.util.UUID;

/** The types of PostgreSQL that the server knows, with PostgreSQL's own ids. */
public enum WireType {
    BOOL(16, 1000, 1, 'B', "boolean"),
    BYTEA(17, 1001, -1, 'U', "bytea"),
    CHAR(18, 1002, 1, 'Z', "\"char\""),
    NAME(19, 1003, 64, 'S', "name"),
    INT8(20, 1016, 8, 'N', "bigint"),
    INT2(21, 1005, 2, 'N', "smallint"),
    INT2VECTOR(22, 1006, -1, 'A', "int2vector"),
    INT4(23, 1007, 4, 'N', "integer"),
    TEXT(25, 1009, -1, 'S', "text"),
    OID(26, 1028, 4, 'N', "oid"),
    JSON(114, 199, -1, 'U', "json"),
    FLOAT4(700, 1021, 4, 'N', "real"),
    FLOAT8(701, 1022, 8, 'N', "double precision"),
    BPCHAR(1042, 1014, -1, 'S', "character"),
    VARCHAR(1043, 1015, -1, 'S', "character varying"),
    DATE(1082, 1182, 4, 'D', "date"),
    TIME(1083, 1183, 8, 'D', "time without time zone"),
    TIMESTAMP(1114, 1115, 8, 'D', "timestamp without time zone"),
    TIMESTAMPTZ(1184, 1185, 8, 'D', "timestamp with time zone"),
    INTERVAL(1186, 1187, 16, 'T', "interval"),
    TIMETZ(1266, 1270, 12, 'D', "time with time zone"),
    NUMERIC(1700, 1231, -1, 'N', "numeric"),
    UUID(2950, 2951, 16, 'U', "uuid"),
    JSONB(3802, 3807, -1, 'U', "jsonb");

    private final int id;
    private final int arrayId;
    private final int length;
    private final char category;
    private final String title;

    WireType(int id, int arrayId, int length, char category, String title) {
        this.id = id;
        this.arrayId = arrayId;
        this.length = length;
        this.category = category;
        this.title = title;
    }

    /** The type that holds every value of one of ours. What PostgreSQL has no type for is JSON if it has parts, and text otherwise. */
    static WireType of(TypeKind kind) {
        return switch (kind) {
            case BOOLEAN -> BOOL;
            case TINYINT, UTINYINT, SMALLINT -> INT2;
            case USMALLINT, INTEGER -> INT4;
            case UINTEGER, BIGINT -> INT8;
            case UBIGINT, HUGEINT, UHUGEINT, DECIMAL -> NUMERIC;
            case FLOAT -> FLOAT4;
            case DOUBLE -> FLOAT8;
            case VARCHAR, ENUM, OTHER -> TEXT;
            case INTERVAL -> INTERVAL;
            case UUID -> UUID;
            case BLOB, GEOMETRY -> BYTEA;
            case DATE -> DATE;
            case TIME, TIME_NS -> TIME;
            case TIME_WITH_TIME_ZONE -> TIMETZ;
            case TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP, TIMESTAMP_NS -> TIMESTAMP;
            case TIMESTAMP_WITH_TIME_ZONE -> TIMESTAMPTZ;
            case JSON, LIST, MAP, STRUCT, UNION, VARIANT -> JSON;
        };
    }

    public int id() {
        return id;
    }

    public int arrayId() {
        return arrayId;
    }

    /** The bytes of each value, or -1 if they vary. */
    public int length() {
        return length;
    }

    public char category() {
        return category;
    }

    /** Its name in SQL, as in {@code double precision}. */
    public String title() {
        return title;
    }
}
