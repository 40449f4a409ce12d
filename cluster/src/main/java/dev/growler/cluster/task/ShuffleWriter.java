package dev.growler.cluster.task;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.write.CopiedFile;
import dev.growler.executor.worker.write.CopyOptions;
import dev.growler.planner.plan.RowAddress;
import dev.growler.spi.cluster.Block;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The rows that a task sends on, as Parquet files for each bucket. */
public final class ShuffleWriter {
    /**
     * What went to one bucket.
     *
     * @param stamp the receiver adds these up, and so notices rows that are missing, or come from another try whose own differ
     */
    public record Sent(int bucket, long bytes, long stamp) {}

    private record Packet(CopiedFile file, int bucket, long stamp) {}

    private static final int BLOCK_BYTES = 4 << 20;
    private static final String BUCKET = RowAddress.HIDDEN + "_bucket";

    private final int origin;
    private final Workspace workspace;
    private final List<Packet> packets = new ArrayList<>();
    private int channel;

    public ShuffleWriter(int origin, Workspace workspace) {
        this.origin = origin;
        this.workspace = workspace;
    }

    /** Blocks are ordered by their bucket, and then by the task that sent them. */
    public static long place(int bucket, int origin) {
        return (long) bucket << Integer.SIZE | origin;
    }

    /** The bucket for some values, which are expressions. A join in the receiver must still find their hashes spread. */
    public static Sql bucketOf(List<Sql> values, int buckets) {
        return Sql.of("hash(hash(?), 1) % ?", Sql.list(values), Sql.number(buckets));
    }

    /**
     * Runs the query.
     *
     * @param bucket an expression over the shuffle schema's names. Without one the rows keep their order
     * @param repeatable whether the query gives the same rows each time
     */
    public void send(ShuffleChannel to, Sql rows, Optional<Sql> bucket, boolean repeatable) {
        channel = to.number();
        var options = new ArrayList<>(List.of(Sql.of("COMPRESSION zstd, COMPRESSION_LEVEL 1")));
        if (bucket.isPresent()) {
            workspace.expectPartitions(false);
            options.add(CopyOptions.partitionedBy(List.of(Sql.name(BUCKET))));
        }
        Sql query = Sql.of(
                "SELECT ?? FROM (?) AS sent(?)",
                to.shuffleSchema().packed(place(to.number(), origin)),
                bucket.map(number -> Sql.of(", CAST(? AS INTEGER) AS ?", number, Sql.name(BUCKET)))
                        .orElse(Sql.EMPTY),
                rows,
                to.shuffleSchema().names());
        for (CopiedFile file :
                CopiedFile.copy(query, options, workspace.newFolder().resolve("rows"), workspace.duck())) {
            packets.add(new Packet(
                    file,
                    bucket.isEmpty()
                            ? 0
                            : Integer.parseInt(
                                    (String) requireNonNull(file.partition().get(BUCKET))),
                    repeatable ? file.rows() : ThreadLocalRandom.current().nextLong()));
        }
    }

    public List<Sent> sent() {
        return packets.stream()
                .map(packet -> new Sent(packet.bucket(), packet.file().bytes(), packet.stamp()))
                .toList();
    }

    /** Each is read only when it is asked for, which a stream's iterator would not wait for. */
    public Iterator<Block> blocks() {
        return new Iterator<>() {
            private int packet;
            private long offset;

            @Override
            public boolean hasNext() {
                return packet < packets.size();
            }

            @Override
            public Block next() {
                Block block = block(packet, offset);
                offset += BLOCK_BYTES;
                if (offset >= packets.get(packet).file().bytes()) {
                    packet++;
                    offset = 0;
                }
                return block;
            }
        };
    }

    private Block block(int number, long offset) {
        Packet packet = packets.get(number);
        int length = (int) Math.min(BLOCK_BYTES, packet.file().bytes() - offset);
        byte[] bytes =
                new ShuffleReader.Header(channel, number, offset, offset == 0 ? packet.stamp() : 0).before(length);
        try (var file = new RandomAccessFile(packet.file().path().toFile(), "r")) {
            file.seek(offset);
            file.readFully(bytes, bytes.length - length, length);
        } catch (IOException e) {
            throw Disk.failure("read", packet.file().path(), e);
        }
        return new Block(place(packet.bucket(), origin), bytes);
    }
}
