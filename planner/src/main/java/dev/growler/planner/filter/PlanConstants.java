package dev.growler.planner.filter;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the constants of DuckDB's plan. */
final class PlanConstants {
    static final String INSTANT = "TIMESTAMP WITH TIME ZONE";

    private PlanConstants() {}

    static boolean isNull(JsonNode expression) {
        return isConstant(expression)
                && expression.path("value").path("is_null").asBoolean();
    }

    /** Empty for any other expression, and for NULL, NaN, infinities and text with a collation. */
    static Optional<Constant> of(JsonNode expression) {
        JsonNode type = expression.path("value").path("type");
        JsonNode value = expression.path("value").path("value");
        if (!isConstant(expression) || value.isMissingNode() || value.isNull()) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (type.path("id").asText()) {
                    case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "TIME" ->
                        new Constant.Exact(new BigDecimal(whole(value)));
                    case "DECIMAL" ->
                        new Constant.Exact(new BigDecimal(
                                whole(value),
                                type.path("type_info").path("scale").asInt()));
                    case "DATE" -> finite(value.asLong(), Integer.MAX_VALUE);
                    case "TIMESTAMP", INSTANT, "TIMESTAMP_NS", "TIMESTAMPTZ_NS" ->
                        finite(value.asLong(), Long.MAX_VALUE);
                    case "FLOAT", "DOUBLE" ->
                        value.isNumber() && Double.isFinite(value.asDouble())
                                ? new Constant.Floating(value.asDouble())
                                : null;
                    case "BOOLEAN" -> new Constant.Other(value.asBoolean());
                    case "VARCHAR" ->
                        type.path("type_info").path("collation").asText().isEmpty()
                                ? new Constant.Other(value.asText())
                                : null;
                    case "BLOB" -> new Constant.Other(bytes(value.asText()));
                    // DuckDB flips a UUID's top bit, to compare it as a signed number.
                    case "UUID" ->
                        new Constant.Other(new UUID(
                                value.path("upper").asLong() ^ Long.MIN_VALUE,
                                value.path("lower").bigIntegerValue().longValue()));
                    default -> null;
                });
    }

    private static boolean isConstant(JsonNode expression) {
        return expression.path("expression_class").asText().equals("BOUND_CONSTANT");
    }

    private static @Nullable Constant finite(long value, long infinity) {
        return value > -infinity && value < infinity ? new Constant.Exact(BigDecimal.valueOf(value)) : null;
    }

    private static BigInteger whole(JsonNode value) {
        return value.isObject()
                ? value.path("upper")
                        .bigIntegerValue()
                        .shiftLeft(Long.SIZE)
                        .add(value.path("lower").bigIntegerValue())
                : value.bigIntegerValue();
    }

    private static ByteBuffer bytes(String text) {
        var bytes = new ByteArrayOutputStream();
        int at = 0;
        while (at < text.length()) {
            boolean escaped = text.startsWith("\\x", at);
            bytes.write(escaped ? HexFormat.fromHexDigits(text, at + 2, at + 4) : text.charAt(at));
            at += escaped ? 4 : 1;
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }
}
