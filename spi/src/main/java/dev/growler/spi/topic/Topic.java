package dev.growler.spi.topic;

import dev.growler.spi.Addon;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A connection to a topic, which it only reads: positions are kept with the rows, and never in the broker. Where the
 * broker does not answer it fails with {@code CANNOT_CONNECT}, and is then not used again.
 */
public interface Topic extends AutoCloseable {
    interface Opener extends Addon {
        Topic open(TopicAddress address, Runnable checkCancelled);
    }

    /**
     * The offsets that a partition holds just now.
     *
     * @param key names it in load records, however its broker is reached
     * @param identity tells it from another partition of the same name
     * @param end the offset after the last
     */
    record Partition(int number, String key, String identity, long first, long end, Continuity continuity) {
        public Partition upTo(long limit) {
            return new Partition(number, key, identity, first, Math.min(end, limit), continuity);
        }
    }

    /**
     * Where reading goes on in a partition.
     *
     * @param previous identifies the message before the offset, or is empty where that is not known or not needed
     */
    record Cursor(long offset, String previous) {
        public static Cursor at(long offset) {
            return new Cursor(offset, "");
        }
    }

    /** A broker's test of whether a partition is still the one that an earlier load read. */
    interface Continuity {
        String MADE_ANEW = "it has been deleted and made anew since the last load";

        /** Says why it is not, given the identity that it had then and where that load stopped. */
        Optional<String> whyBroken(String identity, Cursor cursor);
    }

    /** A tombstone has no value. */
    record Message(long offset, Optional<ByteBuffer> value) {}

    List<Partition> partitions();

    /** Gives the visitor the messages up to the partition's end, until it returns false. Returns where to go on from. */
    Cursor read(Partition partition, Cursor from, Predicate<Message> visitor);

    @Override
    void close();
}
