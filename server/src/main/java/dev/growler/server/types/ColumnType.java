package dev.growler.server.types;

import dev.growler.executor.result.DataType;
import dev.growler.executor.result.TypeKind;
import java.util.Arrays;
import java.util.Optional;

/**
 * One of our types as a client sees it.
 *
 * @param base the type itself or, for an array, that of its elements
 * @param ours the type of the values in the engine, where it is known
 */
public record ColumnType(WireType base, boolean isArray, Optional<DataType> ours) {
    public static final ColumnType TEXT = new ColumnType(WireType.TEXT, false, Optional.empty());

    /** PostgreSQL's arrays are rectangular, so a list of lists is JSON. */
    public static ColumnType of(DataType type) {
        boolean isArray =
                type.kind() == TypeKind.LIST && WireType.of(element(type).kind()) != WireType.JSON;
        return new ColumnType(WireType.of((isArray ? element(type) : type).kind()), isArray, Optional.of(type));
    }

    /** The same in a query of pg_catalog, whose definitions use UINTEGER for {@code oid}, an ENUM for {@code "char"} and USMALLINT[] for {@code int2vector}. */
    public static ColumnType inCatalog(DataType type) {
        ColumnType plain = of(type);
        if (plain.isArray && element(type).kind() == TypeKind.USMALLINT) {
            return new ColumnType(WireType.INT2VECTOR, false, plain.ours);
        }
        WireType base = switch ((plain.isArray ? element(type) : type).kind()) {
            case UINTEGER -> WireType.OID;
            case ENUM -> WireType.CHAR;
            default -> plain.base;
        };
        return new ColumnType(base, plain.isArray, plain.ours);
    }

    public static Optional<ColumnType> withId(int id) {
        return Arrays.stream(WireType.values())
                .filter(type -> type.id() == id || type.arrayId() == id)
                .findFirst()
                .map(type -> new ColumnType(type, type.arrayId() == id, Optional.empty()));
    }

    public int id() {
        return isArray ? base.arrayId() : base.id();
    }

    public int length() {
        return isArray ? -1 : base.length();
    }

    /** PostgreSQL's code for a decimal's precision and scale, and -1 for any other type. */
    public int modifier() {
        return ours.map(type -> isArray ? element(type) : type)
                .filter(type -> type.kind() == TypeKind.DECIMAL)
                .map(decimal -> (decimal.precision() << 16 | decimal.scale()) + Integer.BYTES)
                .orElse(-1);
    }

    /** The type of an array's elements. */
    ColumnType element() {
        return new ColumnType(base, false, ours.map(ColumnType::element));
    }

    static DataType element(DataType list) {
        return list.children().get(0).type();
    }
}
