package dev.growler.executor.result;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * A queue of chunks that is filled and then emptied. The first stays in memory, so that a small result touches no
 * disk. The others go to a file that only its owner can open and that, on Unix, loses its name at once: it is read by
 * nobody else, and no crash leaves it behind.
 */
final class Spool implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private @Nullable Chunk first;
    private @Nullable SeekableByteChannel file;
    private @Nullable InputStream reader;
    private long chunksInFile;

    void add(Chunk chunk) throws IOException {
        if (first == null) {
            first = chunk;
            return;
        }
        if (file == null) {
            file = Files.newByteChannel(Files.createTempFile("growler-", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
        }
        var bytes = new ByteArrayOutputStream(BUFFER_BYTES);
        try (var output = new ObjectOutputStream(bytes)) {
            output.writeObject(chunk);
        }
        bytes.writeTo(Channels.newOutputStream(file));
        chunksInFile++;
    }

    /** Gives the oldest chunk, or null when none is left. */
    @Nullable
    Chunk take() throws IOException {
        if (first != null) {
            Chunk chunk = first;
            first = null;
            return chunk;
        }
        if (chunksInFile == 0) {
            close();
            return null;
        }
        if (reader == null) {
            reader = new BufferedInputStream(
                    Channels.newInputStream(requireNonNull(file).position(0)), BUFFER_BYTES);
        }
        chunksInFile--;
        try {
            return (Chunk) new ObjectInputStream(reader).readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        first = null;
        chunksInFile = 0;
        if (file != null) {
            file.close();
        }
    }
}
