package dev.growler.server.types;

import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.duck.TypedText;
import dev.growler.executor.result.StructValue;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells a value of {@link ClientValues} as the text from which DuckDB casts it exactly. */
public final class CastText {
    private static final HexFormat BYTES = HexFormat.of().withPrefix("\\x").withUpperCase();

    private CastText() {}

    public static @Nullable String of(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof byte[] bytes) {
            return BYTES.formatHex(bytes);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof Number) {
            return value.toString();
        } else if (value instanceof List<?> list) {
            return list.stream().map(CastText::part).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> part(entry.getKey()) + "=" + part(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof StructValue struct) {
            return IntStream.range(0, struct.names().size())
                    .mapToObj(i -> part(struct.names().get(i)) + ": "
                            + part(struct.values().get(i)))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value instanceof TypedText typed ? typed.text() : ParameterValues.text(value);
    }

    private static String part(@Nullable Object value) {
        String text = value == null ? null : of(value);
        if (text == null) {
            return "NULL";
        }
        return value instanceof List || value instanceof Map || value instanceof StructValue
                ? text
                : "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
