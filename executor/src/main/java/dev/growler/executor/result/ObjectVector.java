package dev.growler.executor.result;

import org.jspecify.annotations.Nullable;

/** Values of varying size: text, bytes and nested values. */
final class ObjectVector implements Vector {
    private static final long serialVersionUID = 1L;

    private final @Nullable Object[] values;

    ObjectVector(@Nullable Object[] values) {
        this.values = values;
    }

    @Override
    public @Nullable Object get(int row) {
        return values[row];
    }
}
