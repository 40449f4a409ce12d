package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value in a plan: that of a constant, or an argument of a table function. */
public final class BoundValue extends TreeNode {
    BoundValue(JsonNode json) {
        super(json);
    }

    public BoundType type() {
        return new BoundType(json.path("type"));
    }

    public boolean isNull() {
        return flag("is_null");
    }

    /** A string as it is, and a number as DuckDB stores it. */
    public String text() {
        return text("value");
    }

    /** The value if it is a string without a collation. */
    public Optional<String> string() {
        return constant()
                .map(constant ->
                        constant instanceof Constant.Other other && other.value() instanceof String text ? text : null);
    }

    /** The value, unless it is absent, NULL, NaN, an infinity or text with a collation. */
    public Optional<Constant> constant() {
        BoundType type = type();
        JsonNode value = json.path("value");
        if (value.isMissingNode() || value.isNull()) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (type.id()) {
                    case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "TIME" ->
                        new Constant.Exact(new BigDecimal(whole(value)));
                    case "DECIMAL" -> new Constant.Exact(new BigDecimal(whole(value), type.scale()));
                    case "DATE" -> finite(value.asLong(), Integer.MAX_VALUE);
                    case "TIMESTAMP", BoundType.INSTANT, "TIMESTAMP_NS", "TIMESTAMPTZ_NS" ->
                        finite(value.asLong(), Long.MAX_VALUE);
                    case "FLOAT", "DOUBLE" ->
                        value.isNumber() && Double.isFinite(value.asDouble())
                                ? new Constant.Floating(value.asDouble())
                                : null;
                    case "BOOLEAN" -> new Constant.Other(value.asBoolean());
                    case "VARCHAR" -> type.hasCollation() ? null : new Constant.Other(value.asText());
                    case "BLOB" -> new Constant.Other(bytes(value.asText()));
                    // DuckDB flips a UUID's top bit, to compare it as a signed number.
                    case "UUID" ->
                        new Constant.Other(new UUID(
                                value.path("upper").asLong() ^ Long.MIN_VALUE,
                                value.path("lower").bigIntegerValue().longValue()));
                    default -> null;
                });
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
