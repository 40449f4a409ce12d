package dev.growler.catalog.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/**
 * A local file that is synced, with its folder, before a commit can point at it.
 *
 * @param sync takes the file once it is whole
 */
record LocalOutputFile(String location, Consumer<Path> sync) implements OutputFile {
    @Override
    public PositionOutputStream create() {
        return open(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        return open(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
    }

    @Override
    public InputFile toInputFile() {
        return new LocalInputFile(location);
    }

    /** Makes this file out of a finished one, which costs no copy on the same disk. */
    void moveFrom(Path finished) {
        Path path = LocalPaths.path(location);
        try {
            Disk.inFolderOf(path, () -> Files.move(finished, path));
        } catch (IOException e) {
            throw Disk.failure("write", path, e);
        }
        sync.accept(path);
    }

    private PositionOutputStream open(OpenOption... options) {
        Path path = LocalPaths.path(location);
        try {
            return new SyncedStream(path, Disk.inFolderOf(path, () -> FileChannel.open(path, options)));
        } catch (IOException e) {
            throw Disk.failure("write", path, e);
        }
    }

    private final class SyncedStream extends PositionOutputStream {
        private final Path path;
        private final FileChannel channel;
        private final OutputStream buffer;
        private long position;

        SyncedStream(Path path, FileChannel channel) {
            this.path = path;
            this.channel = channel;
            this.buffer = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            buffer.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            buffer.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (!channel.isOpen()) {
                return;
            }
            try (channel) {
                buffer.flush();
            }
            sync.accept(path);
        }
    }
}
