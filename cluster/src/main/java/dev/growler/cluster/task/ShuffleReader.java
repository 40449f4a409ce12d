package dev.growler.cluster.task;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.spi.cluster.Block;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Puts the blocks that have arrived together as files again. */
public final class ShuffleReader {
    /** Starts each block. */
    record Header(int channel, int file, long offset, long stamp) {
        private static final int BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;

        static Header of(ByteBuffer block) {
            return new Header(block.getInt(), block.getInt(), block.getLong(), block.getLong());
        }

        byte[] before(int length) {
            return ByteBuffer.allocate(BYTES + length)
                    .putInt(channel)
                    .putInt(file)
                    .putLong(offset)
                    .putLong(stamp)
                    .array();
        }
    }

    private final Path folder;
    private final Map<Integer, SortedSet<Path>> files = new HashMap<>();
    private long stamps;

    public ShuffleReader(Workspace workspace) {
        this.folder = workspace.newFolder();
    }

    public void take(Block block) {
        ByteBuffer bytes = ByteBuffer.wrap(block.bytes());
        Header header = Header.of(bytes);
        Path path = folder.resolve("%x-%016x-%08x".formatted(header.channel(), block.place(), header.file()));
        files.computeIfAbsent(header.channel(), channel -> new TreeSet<>()).add(path);
        stamps += header.stamp();
        try (var file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(header.offset());
            file.write(block.bytes(), bytes.position(), bytes.remaining());
        } catch (IOException e) {
            throw Disk.failure("write", path, e);
        }
    }

    /** The sum is that of the {@link ShuffleWriter.Sent} which the driver has heard of. */
    public void checkStamps(long sum) {
        if (stamps != sum) {
            throw new GrowlerException(
                    SqlState.CONFLICT,
                    "The cluster lost some rows and made them again, but they came out differently, as those of random() or uuid() do. Nothing was changed, so try again");
        }
    }

    /** In the order of the channels, and then of their places. */
    public Sql rows(ShuffleSchema shuffleSchema, List<ShuffleChannel> channels) {
        return shuffleSchema.unpacked(channels.stream()
                .flatMap(channel -> files.getOrDefault(channel.number(), new TreeSet<>()).stream())
                .toList());
    }
}
