package dev.growler.server.types;

import org.jspecify.annotations.Nullable;

/** The values of the row that is being sent. */
public interface RowValues {
    /** JSON's null in a variant, which is not SQL's NULL. */
    Object JSON_NULL = new Object();

    @Nullable
    Object value(int column);
}
