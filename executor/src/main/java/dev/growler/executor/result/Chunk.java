package dev.growler.executor.result;

import java.io.Serializable;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The rows that DuckDB hands over at once, about two thousand, with the text of the columns that it has cast. */
final class Chunk implements Serializable {
    static final Chunk EMPTY = new Chunk(0, new Vector[0]);

    private static final long serialVersionUID = 1L;

    private final int size;
    private final Vector[] vectors;
    private final AtomicReferenceArray<@Nullable String @Nullable []> texts;

    Chunk(int size, Vector[] vectors) {
        this.size = size;
        this.vectors = vectors;
        this.texts = new AtomicReferenceArray<>(vectors.length);
    }

    int size() {
        return size;
    }

    int columnCount() {
        return vectors.length;
    }

    Vector vector(int column) {
        return vectors[column];
    }

    @Nullable
    Object value(int column, int row) {
        return vectors[column].get(row);
    }

    @Nullable
    String @Nullable [] texts(int column) {
        return texts.get(column);
    }

    void keepTexts(int column, @Nullable String[] cast) {
        texts.set(column, cast);
    }
}
