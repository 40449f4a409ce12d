package dev.growler.server.session;

import dev.growler.executor.result.ArrowBatches;
import java.io.IOException;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Reads the stream in which DuckDB hands a result over in Arrow's format. */
final class ArrowImport implements ArrowBatches {
    /** It only counts DuckDB's memory. Closing it would fail whenever a stream does. */
    private static final BufferAllocator MEMORY = new RootAllocator();

    private final ArrowReader reader;

    ArrowImport(long address) {
        try (ArrowArrayStream stream = ArrowArrayStream.wrap(address)) {
            reader = Data.importArrayStream(MEMORY, stream);
        }
    }

    /** Arrow's library wraps DuckDB's own words for a failure. */
    static SQLException failure(IOException cause) {
        return new SQLException(
                String.valueOf(cause.getMessage())
                        .replaceFirst("(?s).*?CDataJniException\\{errno=-?\\d+, message=(.*)}", "$1"),
                cause);
    }

    ArrowReader reader() {
        return reader;
    }

    @Override
    public List<Buffers> next() throws SQLException {
        try {
            return reader.loadNextBatch()
                    ? reader.getVectorSchemaRoot().getFieldVectors().stream()
                            .map(ArrowImport::copy)
                            .toList()
                    : List.of();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() throws SQLException {
        try {
            reader.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static Buffers copy(FieldVector vector) {
        int rows = vector.getValueCount();
        byte[] validity = bytes(vector.getValidityBuffer(), (rows + 7) / 8);
        if (vector instanceof BaseFixedWidthVector fixed) {
            return new Buffers(
                    rows,
                    validity,
                    new int[0],
                    bytes(
                            fixed.getDataBuffer(),
                            fixed instanceof BitVector ? validity.length : rows * fixed.getTypeWidth()));
        }
        int[] offsets = new int[rows + 1];
        ((BaseVariableWidthVector) vector)
                .getOffsetBuffer()
                .nioBuffer(0, offsets.length * Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .asIntBuffer()
                .get(offsets);
        return new Buffers(rows, validity, offsets, bytes(vector.getDataBuffer(), offsets[rows]));
    }

    private static byte[] bytes(ArrowBuf buffer, int count) {
        byte[] copy = new byte[count];
        buffer.getBytes(0, copy);
        return copy;
    }
}
