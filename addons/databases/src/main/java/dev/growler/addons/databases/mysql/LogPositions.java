package dev.growler.addons.databases.mysql;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.RotateEventData;

/**
 * Positions in the binary log. Each has the file's number in its upper half, and the offset in its lower.
 *
 * <p>A large transaction can take a file beyond 4 GiB. Offsets there are no positions, because the protocol cannot start a
 * stream at one. The server begins a new file at once, and all that is left of the old one counts as one transaction.
 */
final class LogPositions {
    static final long LAST_OFFSET = 0xffffffffL;

    /** Where the last event ended. */
    private long offset;

    static long of(String file, long offset) {
        return (Long.parseLong(file.substring(file.lastIndexOf('.') + 1)) << Integer.SIZE) | offset;
    }

    /** Gives each event of a stream its whole offset, of which the server sends only 32 bits. No event exceeds 1 GiB. */
    void widen(Event event) {
        EventHeaderV4 header = event.getHeader();
        if (event.getData() instanceof RotateEventData rotation) {
            offset = rotation.getBinlogPosition();
        } else if (header.getEventType() != EventType.FORMAT_DESCRIPTION) {
            offset += (int) (header.getNextPosition() - offset);
            header.setNextPosition(offset);
        }
    }
}
