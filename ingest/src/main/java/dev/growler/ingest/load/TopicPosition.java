package dev.growler.ingest.load;

import dev.growler.catalog.loads.LoadRecord;
import dev.growler.spi.topic.Topic;
import java.util.Optional;

/** A table has had a partition's messages before this offset. The identity tells the partition from a later one of its name. */
record TopicPosition(String identity, Topic.Cursor cursor) {
    static Optional<TopicPosition> in(LoadRecord record, String key) {
        return Optional.ofNullable(record.positions().get(key)).map(TopicPosition::parse);
    }

    static TopicPosition after(TopicReader.Slice slice) {
        return new TopicPosition(slice.partition().identity(), slice.after());
    }

    static TopicPosition parse(String text) {
        String[] parts = text.split(" ", 3);
        return new TopicPosition(
                parts[0], new Topic.Cursor(Long.parseLong(parts[1]), parts.length > 2 ? parts[2] : ""));
    }

    String text() {
        return (identity + " " + offset() + " " + cursor.previous()).strip();
    }

    long offset() {
        return cursor.offset();
    }

    boolean covers(TopicPosition other) {
        return identity.equals(other.identity) && offset() >= other.offset();
    }

    /** Why its offset means nothing in the partition as it is now. */
    Optional<String> whyForeign(Topic.Partition partition) {
        return partition
                .continuity()
                .whyBroken(identity, cursor)
                .or(() -> offset() > partition.end()
                        ? Optional.of("it ends at offset %d, though it has been loaded up to %d"
                                .formatted(partition.end(), offset()))
                        : Optional.empty());
    }

    /** Why reading cannot go on from here without a gap. */
    Optional<String> whyLost(Topic.Partition partition) {
        return whyForeign(partition)
                .or(() -> offset() < partition.first()
                        ? Optional.of("the messages from offset %d to %d were deleted before they were loaded"
                                .formatted(offset(), partition.first() - 1))
                        : Optional.empty());
    }
}
