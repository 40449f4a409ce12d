package dev.growler.executor.result;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One column of a chunk, on the Java heap, so that it outlives the query and can be spooled. */
sealed interface Vector extends Serializable permits PackedVector, ObjectVector, BytesVector, UnreadableVector {
    @Nullable
    Object get(int row);

    /** Null if its values are objects. */
    default @Nullable FlatColumn flat() {
        return null;
    }
}
