package dev.growler.addons.databases.postgres;

import dev.growler.addons.databases.EngineStream;
import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceTable;
import dev.growler.spi.topic.SourceTimeouts;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.postgresql.replication.LogSequenceNumber;

/** PostgreSQL's log, through a publication and a replication slot of one name. A position is the LSN at the end of a commit. */
final class PostgresLog implements ChangeLog {
    /** The first whose stream carries messages. */
    private static final int OLDEST_VERSION = 14;

    private static final Map<String, String> REPLICATION =
            Map.of("replication", "database", "assumeMinServerVersion", "10", "preferQueryMode", "simple");

    private record Slot(boolean isActive, boolean isLost, long confirmed) {}

    private final String name;
    private final DatabaseAddress address;
    private final SqlConnection connection;
    private final Function<Map<String, String>, SqlConnection> connect;
    private final Runnable checkCancelled;
    private final Publication publication;

    PostgresLog(
            String name,
            DatabaseAddress address,
            SqlConnection connection,
            Function<Map<String, String>, SqlConnection> connect,
            Runnable checkCancelled) {
        this.name = name;
        this.address = address;
        this.connection = connection;
        this.connect = connect;
        this.checkCancelled = checkCancelled;
        this.publication = new Publication(name, address, connection);
    }

    @Override
    public void check(List<SourceTable> tables) {
        List<String> server = connection
                .rows(
                        "SELECT current_setting('server_version_num')::int / 10000, current_setting('wal_level'), pg_is_in_recovery()")
                .get(0);
        if (Integer.parseInt(server.get(0)) < OLDEST_VERSION || server.get(2).equals("t")) {
            throw address.failure(
                    SqlState.NOT_SUPPORTED,
                    "mode = 'cdc' needs a primary server of version %d or later".formatted(OLDEST_VERSION),
                    null);
        } else if (!server.get(1).equals("logical")) {
            throw address.failure(
                    SqlState.NOT_READY,
                    "mode = 'cdc' needs wal_level = logical, not %s. Run ALTER SYSTEM SET wal_level = logical, and restart the server"
                            .formatted(server.get(1)),
                    null);
        }
        try {
            connect.apply(REPLICATION).close();
        } catch (GrowlerException e) {
            throw e.state() != SqlState.NOT_PERMITTED
                    ? e
                    : address.failure(
                            SqlState.NOT_PERMITTED,
                            "this user may not read the log. Have this run: ALTER ROLE %s REPLICATION"
                                    .formatted(connection.value("SELECT quote_ident(current_user)")),
                            e);
        }
        tables.forEach(publication::check);
    }

    @Override
    public List<String> unloggedColumns(SourceTable table) {
        return publication.unloggedColumns(table);
    }

    @Override
    public List<SourceTable> capture(List<SourceTable> tables, Consumer<String> notices) {
        return publication.publish(tables, notices);
    }

    /** Only a new slot gives a snapshot that is exactly at a position, so a later copy makes one just for that. */
    @Override
    public Start start(List<SourceTable> tables) {
        if (idleSlot().filter(Slot::isLost).isPresent()) {
            dropSlot();
        }
        String slot = idleSlot().isEmpty() ? name : name + "_" + Long.toHexString(System.nanoTime()) + " TEMPORARY";
        try (SqlConnection replication = connect.apply(REPLICATION)) {
            List<String> made = replication.use(open -> {
                try (Statement statement = open.createStatement()) {
                    return SqlConnection.rows(statement.executeQuery(
                                    "CREATE_REPLICATION_SLOT %s LOGICAL pgoutput EXPORT_SNAPSHOT".formatted(slot)))
                            .get(0);
                }
            });
            return new Start(
                    PostgresExport.open(connect.apply(Map.of()), tables, Optional.of(made.get(2))),
                    position(made.get(1)));
        }
    }

    /** The stream passes over what concerns no published table, so this writes a message to the log for it to arrive at. */
    @Override
    public long end() {
        return position(connection.value("SELECT pg_logical_emit_message(true, 'growler', '')"));
    }

    @Override
    public Optional<String> whyLost(long position) {
        Optional<Slot> slot = idleSlot();
        if (slot.isEmpty() || slot.get().isLost()) {
            return Optional.of("its replication slot %s has been %s"
                    .formatted(name, slot.isEmpty() ? "dropped" : "invalidated, as by max_slot_wal_keep_size"));
        }
        return Optional.of(
                        "its replication slot %s has been read further by someone else, such as a copy of this warehouse"
                                .formatted(name))
                .filter(reason -> slot.get().confirmed() > position);
    }

    @Override
    public ChangeStream stream(List<SourceTable> tables, long from) {
        return new EngineStream(
                address, new PostgresDialect(name, address, connection.value("SELECT current_user"), tables), from);
    }

    @Override
    public void acknowledge(long position) {
        if (idleSlot().filter(slot -> slot.confirmed() < position).isPresent()) {
            connection.rows(
                    "SELECT pg_replication_slot_advance(?, ?::pg_lsn)",
                    name,
                    LogSequenceNumber.valueOf(position).asString());
        }
    }

    @Override
    public void release() {
        idleSlot().ifPresent(slot -> dropSlot());
        publication.drop();
    }

    private void dropSlot() {
        connection.rows("SELECT pg_drop_replication_slot(?)", name);
    }

    /** A reader that has just ended or been killed holds it a little longer. */
    private Optional<Slot> idleSlot() {
        for (long end = System.nanoTime() + SourceTimeouts.LIMIT.toNanos();
                end - System.nanoTime() > 0;
                LockSupport.parkNanos(SourceTimeouts.STEP.toNanos())) {
            checkCancelled.run();
            Optional<Slot> slot = connection
                    .rows(
                            "SELECT active, wal_status = 'lost', coalesce(confirmed_flush_lsn, '0/0') FROM pg_replication_slots WHERE slot_name = ?",
                            name)
                    .stream()
                    .map(row -> new Slot(row.get(0).equals("t"), row.get(1).equals("t"), position(row.get(2))))
                    .findFirst();
            if (slot.filter(Slot::isActive).isEmpty()) {
                return slot;
            }
        }
        throw address.failure(
                SqlState.CANNOT_CONNECT,
                "its replication slot %s is in use. Is another SYNC of this schema running?".formatted(name),
                null);
    }

    private static long position(String lsn) {
        return LogSequenceNumber.valueOf(lsn).asLong();
    }
}
