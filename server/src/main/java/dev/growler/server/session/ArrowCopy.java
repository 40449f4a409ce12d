package dev.growler.server.session;

import dev.growler.executor.result.ArrowConsumer;
import dev.growler.server.wire.ByteSink;
import dev.growler.server.wire.MessageWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.sql.SQLException;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.jspecify.annotations.Nullable;

/** Sends a result as a COPY whose data is an Arrow stream. A message holds one batch, unless that is very large. */
final class ArrowCopy implements ArrowConsumer, WritableByteChannel {
    private static final int MOST_MESSAGE_BYTES = 1 << 24;

    private final MessageWriter out;
    private @Nullable ByteSink message;
    private long count;

    ArrowCopy(MessageWriter out) {
        this.out = out;
    }

    @Override
    public void accept(long address) throws SQLException {
        try (var stream = new ArrowImport(address)) {
            ArrowReader reader = stream.reader();
            // The dictionaries come with the first batch.
            boolean more = reader.loadNextBatch();
            var writer = new ArrowStreamWriter(reader.getVectorSchemaRoot(), reader, this);
            out.beginCopy(false, true, 0);
            for (writer.start(); more; more = reader.loadNextBatch()) {
                writer.writeBatch();
                count += reader.getVectorSchemaRoot().getRowCount();
                close();
            }
            writer.close();
            out.send(MessageWriter.Reply.COPY_DONE);
        } catch (IOException e) {
            throw ArrowImport.failure(e);
        }
    }

    long count() {
        return count;
    }

    @Override
    public int write(ByteBuffer bytes) {
        if (message == null) {
            message = out.begin('d');
        }
        int length = Math.min(bytes.remaining(), MOST_MESSAGE_BYTES);
        if (message.bytes(bytes, length).size() >= MOST_MESSAGE_BYTES) {
            close();
        }
        return length;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    /** Ends the message. More may follow. */
    @Override
    public void close() {
        if (message != null) {
            message = null;
            out.end();
        }
    }
}
