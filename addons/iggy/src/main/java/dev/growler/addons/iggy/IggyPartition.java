package dev.growler.addons.iggy;

import dev.growler.common.GrowlerException;
import dev.growler.spi.topic.Topic;
import dev.growler.spi.topic.Topic.Cursor;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.apache.iggy.message.Message;
import org.apache.iggy.message.PollingStrategy;

/**
 * One partition as a batch sees it. A cursor in it names the last message that was read, and reading goes on after that
 * message, because nothing else in Iggy 0.8 is stable:
 *
 * <ul>
 *   <li>The creation time is taken anew from the server's state log at its first restart.
 *   <li>A purge starts the offsets again at 0, and changes nothing else.
 *   <li>Deduplication drops messages after it has given them offsets, but advances the partition only by those that it
 *       keeps. So the offsets in messages' headers skip and repeat, and a poll may start before the place it asks for.
 *       Our offsets count the stored messages, as the partition's own does.
 * </ul>
 */
final class IggyPartition implements Topic.Continuity {
    /** How much later than the partition itself the server may have logged its creation. */
    private static final long LOGGING_MICROS = 10_000_000;

    private static final long MESSAGES_A_POLL = 1000;

    /** How many messages may come before the one that a poll asks for: the most duplicates at the start of one request. */
    private static final long MOST_DUPLICATES = 1 << 16;

    private final BiFunction<PollingStrategy, Long, List<Message>> poll;
    private final long created;
    private final long end;
    private final long first;
    private final Map<Cursor, Boolean> found = new HashMap<>();

    /** The function polls this partition for at most so many messages. */
    IggyPartition(long created, long end, BiFunction<PollingStrategy, Long, List<Message>> poll) {
        this.poll = poll;
        this.created = created;
        this.end = end;
        this.first = currentFirst();
    }

    long first() {
        return first;
    }

    @Override
    public Optional<String> whyBroken(String identity, Cursor cursor) {
        if (canFindPrevious(cursor)) {
            if (found.computeIfAbsent(cursor, key -> after(cursor, 0).isPresent())) {
                return Optional.empty();
            } else if (currentFirst() < cursor.offset()) {
                return Optional.of(
                        "the last message that was loaded is no longer in its place, so the topic has been purged or made anew, or the server has lost messages");
            }
        }
        return Math.abs(created - Long.parseLong(identity)) <= LOGGING_MICROS
                ? Optional.empty()
                : Optional.of(MADE_ANEW);
    }

    /** Reads as {@link Topic#read} does. The function makes the error for an offset whose message has gone meanwhile. */
    Cursor read(Cursor from, long limit, Predicate<Topic.Message> visitor, LongFunction<GrowlerException> missing) {
        Cursor cursor = from;
        while (cursor.offset() < limit) {
            List<Message> messages = next(cursor, Math.min(MESSAGES_A_POLL, limit - cursor.offset()));
            if (messages.isEmpty()) {
                throw missing.apply(cursor.offset());
            }
            for (Message message : messages) {
                boolean wantsMore = visitor.test(
                        new Topic.Message(cursor.offset(), Optional.of(ByteBuffer.wrap(message.payload()))));
                cursor = new Cursor(cursor.offset() + 1, fingerprint(message));
                if (!wantsMore) {
                    return cursor;
                }
            }
        }
        return cursor;
    }

    /** The messages at the cursor, or none if they are gone. */
    private List<Message> next(Cursor cursor, long count) {
        if (canFindPrevious(cursor)) {
            return after(cursor, count).orElse(List.of());
        }
        List<Message> messages = at(cursor.offset(), count);
        return currentFirst() > cursor.offset() ? List.of() : messages;
    }

    private boolean canFindPrevious(Cursor cursor) {
        return !cursor.previous().isEmpty() && cursor.offset() > first;
    }

    /** The messages that follow the one that the cursor names. Empty if that one is not in its place. */
    private Optional<List<Message>> after(Cursor cursor, long count) {
        for (long extra = 1; extra <= MOST_DUPLICATES; extra *= 16) {
            List<Message> polled = at(cursor.offset() - 1, count + extra);
            int start = 1 + fingerprints(polled).indexOf(cursor.previous());
            boolean isAll = polled.size() < count + extra;
            if (start > 0 && (isAll || start + count <= polled.size())) {
                return Optional.of(polled.stream().skip(start).limit(count).toList());
            } else if (isAll) {
                break;
            }
        }
        return Optional.empty();
    }

    /** The offset of the oldest message. Its header's is too high if duplicates came before it in its request. */
    private long currentFirst() {
        List<Message> oldest = oldest();
        if (oldest.isEmpty()) {
            return end;
        }
        long offset = oldest.get(0).header().offset().longValueExact();
        while (offset > 0 && !fingerprints(at(offset, 1)).equals(fingerprints(oldest()))) {
            offset--;
        }
        return offset;
    }

    private List<Message> oldest() {
        return poll.apply(PollingStrategy.first(), 1L);
    }

    private List<Message> at(long offset, long count) {
        return poll.apply(PollingStrategy.offset(BigInteger.valueOf(offset)), count);
    }

    private static List<String> fingerprints(List<Message> messages) {
        return messages.stream().map(IggyPartition::fingerprint).toList();
    }

    /** The server sets all three, and the time is that of the request that brought the message. */
    private static String fingerprint(Message message) {
        return message.header().timestamp() + "-" + message.header().offset() + "-"
                + message.header().checksum();
    }
}
