package dev.growler.addons.databases.mysql;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.XAPrepareEventData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns XA transactions into ordinary ones. The log has a transaction's rows where it was prepared, and its outcome any
 * time later. The rows are held back here, and passed on in the place of the commit.
 */
final class XaTransactions {
    /** Supplies the transactions that were prepared before a stream's start. */
    interface Earlier {
        Optional<Prepared> find(String xid);
    }

    /** The events of one transaction. Without its rows, they still tell which tables it has written to. */
    static final class Prepared {
        private static final long MOST_BYTES = 16 << 20;

        private final List<Event> events = new ArrayList<>();
        private final Set<Long> tables = new HashSet<>();
        private long bytes;
        /** Whether its tables have to be copied again whatever its outcome. */
        private boolean isInDoubt;

        private void add(Event event) {
            boolean wasWhole = isWhole();
            bytes += event.<EventHeaderV4>getHeader().getEventLength();
            if (wasWhole && !isWhole()) {
                events.removeIf(Prepared::isRows);
            }
            boolean isNeeded = event.getData() instanceof TableMapEventData table
                    ? tables.add(table.getTableId())
                    : !isRows(event);
            if (isNeeded || isWhole()) {
                events.add(event);
            }
        }

        private boolean isWhole() {
            return bytes <= MOST_BYTES;
        }

        private static boolean isRows(Event event) {
            EventType type = event.getHeader().getEventType();
            return EventType.isRowMutation(type) || type == EventType.ROWS_QUERY;
        }
    }

    private static final Pattern STATEMENT = Pattern.compile("XA (START|END|COMMIT|ROLLBACK) (.*)");

    private final Map<String, Prepared> undecided = new HashMap<>();
    private final Earlier earlier;
    private final Runnable unknown;
    private final Consumer<Event> next;
    private String xid = "";
    private @Nullable Prepared open;

    /** @param unknown is told of the end of a transaction whose rows cannot be found */
    XaTransactions(Earlier earlier, Runnable unknown, Consumer<Event> next) {
        this.earlier = earlier;
        this.unknown = unknown;
        this.next = next;
    }

    /** For a part of the log that is read only to learn what is undecided at its end. */
    static XaTransactions silent() {
        return new XaTransactions(xid -> Optional.empty(), () -> {}, event -> {});
    }

    /** Takes out a transaction that has been prepared and has had no outcome. */
    Optional<Prepared> take(String id) {
        return Optional.ofNullable(undecided.remove(id));
    }

    void accept(Event event) {
        List<Event> parts = event.getData() instanceof TransactionPayloadEventData compressed
                ? compressed.getUncompressedEvents()
                : List.of(event);
        if (open == null && parts.stream().noneMatch(part -> statement(part).isPresent())) {
            next.accept(event);
        } else {
            parts.forEach(part -> acceptPart(part, event.getHeader()));
        }
    }

    private void acceptPart(Event event, EventHeaderV4 place) {
        Optional<Matcher> statement = statement(event);
        if (statement.isPresent()) {
            xid = statement.get().group(2);
            switch (statement.get().group(1)) {
                case "START" -> open = new Prepared();
                case "COMMIT" -> decide(true, place);
                case "ROLLBACK" -> decide(false, place);
                default -> {}
            }
        } else if (event.getData() instanceof XAPrepareEventData prepare) {
            undecided.put(xid, requireNonNull(open));
            open = null;
            if (prepare.isOnePhase()) {
                decide(true, place);
            } else {
                send(EventType.XA_PREPARE, prepare, place);
            }
        } else {
            requireNonNull(open).add(event);
        }
    }

    /** A transaction that ends in ROLLBACK has {@link LogWatch} copy the tables that it names. */
    private void decide(boolean isCommit, EventHeaderV4 place) {
        Optional<Prepared> found = take(xid).or(() -> earlier.find(xid));
        if (found.isEmpty()) {
            unknown.run();
        }
        Prepared prepared = found.filter(known -> isCommit || known.isInDoubt).orElseGet(Prepared::new);
        boolean hasRows = prepared.isWhole() && !prepared.isInDoubt;
        send("BEGIN", place);
        prepared.events.stream()
                .filter(event -> hasRows || !Prepared.isRows(event))
                .forEach(event -> send(event.getHeader().getEventType(), event.getData(), place));
        send(hasRows ? "COMMIT" : "ROLLBACK", place);
    }

    /** Has the tables of every undecided transaction copied again when it ends. */
    void doubtUndecided() {
        undecided.values().forEach(prepared -> prepared.isInDoubt = true);
    }

    private void send(String sql, EventHeaderV4 place) {
        var query = new QueryEventData();
        query.setDatabase("");
        query.setSql(sql);
        send(EventType.QUERY, query, place);
    }

    private void send(EventType type, EventData data, EventHeaderV4 place) {
        var header = new EventHeaderV4();
        header.setEventType(type);
        header.setServerId(place.getServerId());
        header.setTimestamp(place.getTimestamp());
        header.setEventLength(place.getEventLength());
        header.setNextPosition(place.getNextPosition());
        next.accept(new Event(header, data));
    }

    /** The server spells these statements itself, with the transaction's id in hexadecimal. */
    private static Optional<Matcher> statement(Event event) {
        return event.getData() instanceof QueryEventData query
                ? Optional.of(STATEMENT.matcher(query.getSql())).filter(Matcher::matches)
                : Optional.empty();
    }
}
