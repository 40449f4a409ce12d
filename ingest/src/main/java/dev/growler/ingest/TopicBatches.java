package dev.growler.ingest;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Addons;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.SessionState;
import dev.growler.ingest.load.TopicReader;
import dev.growler.spi.topic.Topic;
import dev.growler.spi.topic.TopicAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One statement's connections to topics, and how far its last batch got. Where a batch starts, only the tables say. */
final class TopicBatches implements TopicReader, AutoCloseable {
    static final TopicReader NONE = (request, start) -> {
        throw new GrowlerException(
                SqlState.NOT_SUPPORTED, "A load from a topic runs in batches, and has no one plan to explain");
    };

    /** A batch is held in the heap. */
    private static final long BATCH_BYTES =
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 16);

    /** What the objects around a message's bytes take. */
    private static final int MESSAGE_BYTES = 128;

    private record Source(TopicAddress address, Topic topic, Topic.Partition partition) {
        String name() {
            return address.topic() + "/" + partition.number();
        }
    }

    /** A batch's room, or a partition's share of that. */
    private static final class Room {
        long rows;
        long bytes;

        Room(long rows, long bytes) {
            this.rows = rows;
            this.bytes = bytes;
        }

        /** Tells whether any is left. */
        boolean take(Topic.Message message) {
            rows--;
            bytes -= MESSAGE_BYTES + message.value().map(ByteBuffer::remaining).orElse(0);
            return !isFull();
        }

        boolean isFull() {
            return rows <= 0 || bytes <= 0;
        }
    }

    private final SessionState session;
    private final boolean commitsEachBatch;
    private final Map<TopicAddress, Topic> open = new HashMap<>();

    /** Unless it follows, a load ends where the partitions did when it began. */
    private final Map<String, Long> goals = new HashMap<>();

    private final Map<String, Slice> last = new HashMap<>();
    private @Nullable Request request;
    private long messages;
    private List<String> pending = List.of();

    TopicBatches(SessionState session, boolean commitsEachBatch) {
        this.session = session;
        this.commitsEachBatch = commitsEachBatch;
    }

    @Override
    public List<Slice> next(Request wanted, BiFunction<String, Topic.Partition, Topic.Cursor> start) {
        if (wanted.follow() && !commitsEachBatch) {
            throw new GrowlerException(
                    SqlState.ACTIVE_TRANSACTION,
                    "Cannot follow a topic inside a transaction, which would never commit");
        }
        request = wanted;
        List<Source> sources = sources(wanted);
        var starts = new HashMap<Source, Topic.Cursor>();
        sources.forEach(source -> starts.put(source, start.apply(source.name(), source.partition())));
        // The partitions that are least behind come first, and leave the rest of their share to the others.
        var queue = new ArrayDeque<>(sources.stream()
                .sorted(Comparator.comparing(source ->
                        goal(source).end() - requireNonNull(starts.get(source)).offset()))
                .toList());
        var room = new Room(wanted.rows(), BATCH_BYTES);
        var slices = new HashMap<Source, Slice>();
        while (!queue.isEmpty()) {
            var share = new Room(Math.max(1, room.rows / queue.size()), Math.max(1, room.bytes / queue.size()));
            Source source = queue.remove();
            slices.put(source, read(source, requireNonNull(starts.get(source)), room, share));
        }
        last.clear();
        slices.values()
                .forEach(slice -> last.put(
                        slice.partition().key(), new Slice(slice.name(), slice.partition(), List.of(), slice.after())));
        messages = wanted.rows() - room.rows;
        pending = slices.values().stream()
                .filter(slice -> !slice.messages().isEmpty())
                .map(slice -> "%s from offset %d to %d"
                        .formatted(slice.name(), slice.messages().get(0).offset(), slice.next() - 1))
                .sorted()
                .toList();
        return sources.stream()
                .map(source -> requireNonNull(slices.get(source)))
                .toList();
    }

    /** What the statement has asked for, if it is to go on until it is stopped. */
    Optional<Request> followed() {
        return Optional.ofNullable(request).filter(Request::follow);
    }

    /** Where the messages lie that were fetched since this was last asked. */
    List<String> takePending() {
        List<String> taken = pending;
        pending = List.of();
        return taken;
    }

    /** Those of the last batch. */
    long messages() {
        return messages;
    }

    /** The offsets that there were after the last batch. */
    long lag() {
        return last.values().stream().mapToLong(Slice::lag).sum();
    }

    /** Whether the last batch was full before it had all that it might have. */
    boolean isBehind() {
        return last.values().stream()
                .anyMatch(slice -> slice.next()
                        < goals.getOrDefault(
                                slice.partition().key(), slice.partition().end()));
    }

    /** Asks how many offsets there are now after the last batch. A partition that is new or renewed counts too, for the next batch to judge. */
    long waiting() {
        return sources(requireNonNull(request)).stream()
                .map(Source::partition)
                .mapToLong(now -> Optional.ofNullable(last.get(now.key()))
                        .filter(then -> then.partition().identity().equals(now.identity()))
                        .map(then -> Math.abs(now.end() - then.next()))
                        .orElse(1L))
                .sum();
    }

    /** The next use connects again, and does not take the last batch for committed. */
    @Override
    public void close() {
        open.values().forEach(Topic::close);
        open.clear();
        last.clear();
    }

    private Slice read(Source source, Topic.Cursor from, Room room, Room share) {
        var taken = new ArrayList<Topic.Message>();
        Topic.Partition part = goal(source);
        Topic.Cursor next = from.offset() >= part.end() || room.isFull()
                ? from
                : Addons.within(
                        source.topic(),
                        () -> source.topic().read(part, from, message -> {
                            taken.add(message);
                            room.take(message);
                            return share.take(message);
                        }));
        return new Slice(source.name(), source.partition(), taken, next);
    }

    private Topic.Partition goal(Source source) {
        Topic.Partition partition = source.partition();
        return followed().isPresent()
                ? partition
                : partition.upTo(goals.computeIfAbsent(partition.key(), key -> partition.end()));
    }

    /** Two URLs may be one topic's. */
    private List<Source> sources(Request wanted) {
        var sources = new LinkedHashMap<String, Source>();
        for (TopicAddress address : wanted.topics()) {
            Topic topic = open.computeIfAbsent(address, this::connect);
            for (Topic.Partition partition : Addons.within(topic, topic::partitions)) {
                Source same = sources.putIfAbsent(partition.key(), new Source(address, topic, partition));
                if (same != null && !same.partition().identity().equals(partition.identity())) {
                    throw address.failure(
                            SqlState.NOT_SUPPORTED,
                            "its position could not be told from that of " + same.address(),
                            null);
                }
            }
        }
        return List.copyOf(sources.values());
    }

    private Topic connect(TopicAddress address) {
        session.hide(address.secrets());
        Topic.Opener opener = Addons.service(address.kind().scheme(), Topic.Opener.class);
        return Addons.within(opener, () -> opener.open(address, session.duck()::checkCancelled));
    }
}
