package dev.growler.executor.result;

import org.jspecify.annotations.Nullable;

/** A row that has left DuckDB. Any thread may read it, wherever its result's cursor stands. */
public final class FetchedRow {
    private final Chunk chunk;
    private final int row;

    FetchedRow(Chunk chunk, int row) {
        this.chunk = chunk;
        this.row = row;
    }

    /** Its place among the rows that were fetched together with it. */
    public int index() {
        return row;
    }

    public boolean wasFetchedWith(FetchedRow other) {
        return chunk.equals(other.chunk);
    }

    /** It has the class that its {@link TypeKind} names. */
    public @Nullable Object value(int column) {
        return chunk.value(column, row);
    }

    /** The column of all the rows that were fetched with it, or null if its values are objects. */
    public @Nullable FlatColumn flat(int column) {
        return chunk.vector(column).flat();
    }
}
