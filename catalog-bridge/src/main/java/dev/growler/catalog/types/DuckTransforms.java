package dev.growler.catalog.types;

import dev.growler.common.Sql;
import java.math.BigDecimal;
import java.util.UUID;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Iceberg's partition and sort transforms as DuckDB expressions. None depends on the connection's time zone. */
public final class DuckTransforms {
    /** Iceberg's hash of a BIGINT, of a VARCHAR, of the bytes that a VARCHAR holds in hex, and of a decimal's text. */
    public static final String HASH_LONG = "__growler_hash_long";

    public static final String HASH_TEXT = "__growler_hash_text";
    public static final String HASH_HEX = "__growler_hash_hex";
    public static final String HASH_DECIMAL = "__growler_hash_decimal";

    private static final long MICROS_PER_HOUR = 3_600_000_000L;

    private DuckTransforms() {}

    /** The transformed value, in the DuckDB type of the transform's result type. */
    public static Sql apply(Transform<?, ?> transform, Type source, Sql value) {
        TransformKind kind = TransformKind.of(transform);
        return switch (kind) {
            case IDENTITY -> value;
            case VOID -> DuckTypes.cast(Sql.NULL, source);
            case YEAR -> Sql.of("CAST(year(?) - 1970 AS INTEGER)", date(source, value));
            case MONTH ->
                Sql.of(
                        "CAST((year(?) - 1970) * 12 + month(?) - 1 AS INTEGER)",
                        date(source, value),
                        date(source, value));
            case DAY -> date(source, value);
            case HOUR -> Sql.of("CAST(? AS INTEGER)", periods(source, value, MICROS_PER_HOUR));
            case BUCKET ->
                Sql.of(
                        "CAST((? & 2147483647) % ? AS INTEGER)",
                        hash(source, value), Sql.number(TransformKind.argument(transform)));
            case TRUNCATE -> truncate(source, value, TransformKind.argument(transform));
        };
    }

    private static Sql date(Type source, Sql value) {
        return source.typeId() == Type.TypeID.DATE
                ? value
                : Sql.of("(DATE '1970-01-01' + CAST(? AS INTEGER))", periods(source, value, 24 * MICROS_PER_HOUR));
    }

    private static Sql periods(Type source, Sql value, long micros) {
        long length = source.typeId() == Type.TypeID.TIMESTAMP_NANO ? micros * 1000 : micros;
        return floorDivide(DuckValues.internal(source, value), length);
    }

    /** DuckDB divides towards zero, and Iceberg rounds down. */
    private static Sql floorDivide(Sql value, long divisor) {
        return Sql.of("(? // ? - CAST(? % ? < 0 AS INTEGER))", value, Sql.number(divisor), value, Sql.number(divisor));
    }

    private static Sql hash(Type source, Sql value) {
        return switch (source.typeId()) {
            case STRING -> Sql.of("?(?)", Sql.name(HASH_TEXT), value);
            case FIXED, BINARY -> Sql.of("?(hex(?))", Sql.name(HASH_HEX), value);
            case UUID -> Sql.of("?(replace(CAST(? AS VARCHAR), '-', ''))", Sql.name(HASH_HEX), value);
            case DECIMAL -> Sql.of("?(CAST(? AS VARCHAR))", Sql.name(HASH_DECIMAL), value);
            case TIMESTAMP_NANO -> Sql.of("?(?)", Sql.name(HASH_LONG), periods(source, value, 1));
            default -> Sql.of("?(CAST(? AS BIGINT))", Sql.name(HASH_LONG), DuckValues.internal(source, value));
        };
    }

    /** A number whose truncation leaves its type fails the cast here; in Iceberg's own code it wraps around. */
    private static Sql truncate(Type source, Sql value, int width) {
        return switch (source.typeId()) {
            case STRING -> Sql.of("left(?, ?)", value, Sql.number(width));
            case BINARY -> Sql.of("array_slice(?, 1, ?)", value, Sql.number(width));
            case DECIMAL -> {
                Sql unscaled = Sql.of("CAST(replace(CAST(? AS VARCHAR), '.', '') AS HUGEINT)", value);
                int scale = ((Types.DecimalType) source).scale();
                Sql step = DuckValues.literal(Types.DecimalType.of(38, scale), BigDecimal.ONE.movePointLeft(scale));
                yield DuckTypes.cast(Sql.of("CAST(? AS DECIMAL(38, 0)) * ?", roundDown(unscaled, width), step), source);
            }
            case INTEGER -> DuckTypes.cast(roundDown(Sql.of("CAST(? AS BIGINT)", value), width), source);
            default -> DuckTypes.cast(roundDown(Sql.of("CAST(? AS HUGEINT)", value), width), source);
        };
    }

    private static Sql roundDown(Sql value, int width) {
        return Sql.of("? * ?", floorDivide(value, width), Sql.number(width));
    }
}
