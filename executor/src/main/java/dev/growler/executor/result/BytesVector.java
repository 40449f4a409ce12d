package dev.growler.executor.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Texts or blobs, one after another in one array. A UUID is its text. */
final class BytesVector implements Vector {
    private static final long serialVersionUID = 1L;

    private final TypeKind kind;
    private final boolean[] nulls;
    private final int[] offsets;
    private final byte[] data;

    BytesVector(TypeKind kind, boolean[] nulls, int[] offsets, byte[] data) {
        this.kind = kind;
        this.nulls = nulls;
        this.offsets = offsets;
        this.data = data;
    }

    @Override
    public @Nullable Object get(int row) {
        if (nulls[row]) {
            return null;
        } else if (kind == TypeKind.BLOB) {
            return Arrays.copyOfRange(data, offsets[row], offsets[row + 1]);
        }
        String text = new String(data, offsets[row], offsets[row + 1] - offsets[row], UTF_8);
        return kind == TypeKind.UUID ? UUID.fromString(text) : text;
    }

    @Override
    public FlatColumn flat() {
        return new FlatColumn(nulls, data, 0, offsets);
    }
}
