package dev.growler.addons.databases.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.Optional;

/** Finds XA transactions that were prepared before a stream's start, in that file of the log or the one before it. */
final class EarlierXa {
    private static final int MOST_FILES = 2;

    private final LogFiles files;
    private final long start;
    private final long since;
    private XaTransactions found = XaTransactions.silent();
    private int filesRead;

    /** @param since before this position, the rows may have been applied already, as the first release did on prepare */
    EarlierXa(LogFiles files, long start, long since) {
        this.files = files;
        this.start = start;
        this.since = since;
    }

    /** Reads the log only as far back as it has to, and decodes it as the client does. */
    Optional<XaTransactions.Prepared> find(String xid, BinaryLogClient client) {
        Optional<XaTransactions.Prepared> prepared = found.take(xid);
        while (prepared.isEmpty() && filesRead < MOST_FILES) {
            read(decoderOf(client));
            prepared = found.take(xid);
        }
        return prepared;
    }

    private void read(EventDeserializer decoder) {
        found = XaTransactions.silent();
        files.readBefore(start, filesRead++, (bytes, position) -> {
            try {
                found.accept(decoder.nextEvent(new ByteArrayInputStream(bytes)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (position < since) {
                found.doubtUndecided();
            }
        });
    }

    /** Debezium gives the client a decoder of its own making, and neither of them hands it out. */
    private static EventDeserializer decoderOf(BinaryLogClient client) {
        try {
            Field field = BinaryLogClient.class.getDeclaredField("eventDeserializer");
            field.setAccessible(true);
            return (EventDeserializer) field.get(client);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
