package dev.growler.ingest.load;

import dev.growler.spi.topic.Topic;
import dev.growler.spi.topic.TopicAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/** Fetches the batches of a statement that loads topics. The statement is planned and run once for each. */
public interface TopicReader {
    /**
     * What to read, and at what pace.
     *
     * @param rows the most messages in a batch
     * @param interval how long fewer may wait, when it follows
     */
    record Request(List<TopicAddress> topics, boolean follow, long rows, Duration interval) {}

    /**
     * One partition's part of a batch.
     *
     * @param name what users see as the messages' file
     * @param after where the next batch starts
     */
    record Slice(String name, Topic.Partition partition, List<Topic.Message> messages, Topic.Cursor after) {
        public long next() {
            return after.offset();
        }

        public long lag() {
            return Math.max(0, partition.end() - next());
        }

        Slice from(long offset) {
            return new Slice(
                    name,
                    partition,
                    messages.stream()
                            .filter(message -> message.offset() >= offset)
                            .toList(),
                    after);
        }
    }

    /** Every partition has a slice, which starts at the cursor that the function gives for its name. It waits for no message. */
    List<Slice> next(Request request, BiFunction<String, Topic.Partition, Topic.Cursor> start);
}
