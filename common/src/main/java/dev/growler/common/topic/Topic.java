package dev.growler.common.topic;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A connection to a topic, which it only reads: positions are kept with the rows, and never in the broker. Where the
 * broker does not answer it fails with {@code CANNOT_CONNECT}, and is then not used again.
 */
public interface Topic extends AutoCloseable {
    interface Opener {
        Topic open(TopicAddress address, Runnable checkCancelled);
    }

    /**
     * The offsets that a partition holds just now.
     *
     * @param key names it in load records, however its broker is reached
     * @param identity changes when it is made anew under the same name
     * @param end the offset after the last
     */
    record Partition(int number, String key, String identity, long first, long end) {
        public Partition upTo(long limit) {
            return new Partition(number, key, identity, first, Math.min(end, limit));
        }
    }

    /** A tombstone has no value. */
    record Message(long offset, Optional<ByteBuffer> value) {}

    List<Partition> partitions();

    /** Gives the visitor the messages up to the partition's end, until it returns false. Returns the offset to go on from. */
    long read(Partition partition, long from, Predicate<Message> visitor);

    @Override
    void close();
}
