package dev.growler.executor.result;

import static java.nio.charset.StandardCharsets.UTF_8;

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

    public boolean isNull(int column) {
        // A call through the interface would take as long as writing the value does.
        Vector vector = chunk.vector(column);
        return vector instanceof PackedVector packed
                ? packed.isNull(row)
                : vector instanceof BytesVector bytes ? bytes.isNull(row) : vector.get(row) == null;
    }

    /** A value as DuckDB stores it, for a signed integer, a decimal of up to 18 digits or a date that is not NULL. */
    public long bits(int column) {
        return ((PackedVector) chunk.vector(column)).low(row);
    }

    /** Gives a text in UTF-8. It must not be NULL. */
    public void writeText(int column, ByteConsumer out) {
        if (chunk.vector(column) instanceof BytesVector bytes) {
            bytes.writeText(row, out);
        } else {
            byte[] text = String.valueOf(value(column)).getBytes(UTF_8);
            out.accept(text, 0, text.length);
        }
    }
}
