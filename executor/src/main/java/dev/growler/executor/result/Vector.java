package dev.growler.executor.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One column of a chunk, on the Java heap, so that it outlives the query and can be spooled. */
sealed interface Vector extends Serializable permits PackedVector, ObjectVector, BytesVector, UnreadableVector {
    @Nullable
    Object get(int row);

    default boolean isNull(int row) {
        return get(row) == null;
    }

    /** Gives a text that is not NULL in UTF-8. */
    default void writeText(int row, ByteConsumer out) {
        byte[] text = String.valueOf(get(row)).getBytes(UTF_8);
        out.accept(text, 0, text.length);
    }
}
