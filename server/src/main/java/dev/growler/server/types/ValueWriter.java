package dev.growler.server.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.server.wire.ByteSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes values of one type that are not NULL. */
public interface ValueWriter {
    void write(Object value, ByteSink out);

    static ValueWriter of(ColumnType type, boolean binary) {
        if (type.isArray()) {
            ValueWriter elements = of(type.element(), binary);
            return binary
                    ? BinaryValues.array(type.base(), elements)
                    : (list, out) -> ArrayText.write((List<?>) list, elements, out);
        } else if (type.base() == WireType.JSON) {
            return (value, out) -> NestedJson.write(value, type.ours().orElseThrow(), out);
        }
        return binary ? BinaryValues.writer(type.base()) : TextValues.writer(type.base());
    }

    /** Writes a value after its length, as rows and arrays have it. */
    default void writeSized(@Nullable Object value, ByteSink out) {
        if (value == null) {
            out.int32(-1);
        } else {
            int mark = out.skipLength();
            write(value, out);
            out.setLength(mark, 0);
        }
    }

    default String text(Object value) {
        var out = new ByteSink();
        write(value, out);
        return new String(out.cut(0), UTF_8);
    }
}
