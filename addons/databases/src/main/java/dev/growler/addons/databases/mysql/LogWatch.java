package dev.growler.addons.databases.mysql;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import dev.growler.addons.databases.Dialect;
import dev.growler.common.Names;
import io.debezium.config.Configuration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Sees each event of the log before Debezium does, and finds the tables that change in a way that Debezium would pass
 * over. It is ahead of the records, which does no harm: such a table is copied as it is later still.
 */
public final class LogWatch implements AutoCloseable {
    private static final String SETTING = "growler.watch";
    /** By their ids. The connector makes its client by itself. */
    private static final Map<String, LogWatch> UNATTACHED = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final String database;
    private final Set<String> tables;
    private final Queue<String> upset = new ConcurrentLinkedQueue<>();
    /** Those of the tables that the present transaction has written to, by their numbers. */
    private final Map<Long, TableMapEventData> written = new HashMap<>();

    LogWatch(String database, Set<String> tables) {
        this.database = database;
        this.tables = tables;
        UNATTACHED.put(id, this);
    }

    public static void attach(Configuration settings, BinaryLogClient client) {
        client.registerEventListener(requireNonNull(UNATTACHED.remove(settings.getString(SETTING)))::see);
    }

    /** By which the connector finds it. */
    Map.Entry<String, String> setting() {
        return Map.entry(SETTING, id);
    }

    /** Gives the names of the tables that have to be copied again, as far as they are new. */
    void drain(Consumer<String> names) {
        if (UNATTACHED.containsKey(id)) {
            throw Dialect.missingStandIn();
        }
        for (String name = upset.poll(); name != null; name = upset.poll()) {
            names.accept(name);
        }
    }

    @Override
    public void close() {
        UNATTACHED.remove(id);
    }

    private void see(Event event) {
        EventData data = event.getData() instanceof EventDeserializer.EventDataWrapper wrapper
                ? wrapper.getInternal()
                : event.getData();
        switch (event.getHeader().getEventType()) {
            case TRANSACTION_PAYLOAD ->
                ((TransactionPayloadEventData) data).getUncompressedEvents().forEach(this::see);
            case QUERY -> statement((QueryEventData) data);
            case TABLE_MAP -> table((TableMapEventData) data);
            case PARTIAL_UPDATE_ROWS_EVENT -> upsetWritten();
            // LOAD DATA, logged as a statement that the client cannot read.
            case EXECUTE_LOAD_QUERY -> upset.addAll(tables);
            default -> rows(data);
        }
    }

    private void statement(QueryEventData query) {
        if (query.getSql().equals("BEGIN")) {
            written.clear();
            return;
        }
        var statement = LogStatement.of(query.getSql());
        boolean isCurrent = Names.match(database, query.getDatabase());
        if (statement.starts("xa start")) {
            // Debezium would not see a transaction in it, and give positions between its rows.
            written.clear();
            query.setSql("BEGIN");
        } else if (statement.starts("xa end")) {
            query.setSql("COMMIT");
        } else if (statement.starts("xa rollback")) {
            // Its rows were logged when it was prepared, which may have been before this stream began.
            upset.addAll(tables);
        } else if (statement.starts("rollback")) {
            // Rows that were undone are logged if the transaction also did something that cannot be.
            upsetWritten();
            query.setSql(statement.starts("rollback to") ? query.getSql() : "COMMIT");
        } else if (statement.starts("insert|replace|update|delete|with|select|do")) {
            // Through a view, a trigger or a function it may change tables that it does not name.
            upset.addAll(isCurrent || statement.mentions(database) ? tables : Set.of());
        } else if (statement.starts("alter")) {
            // Debezium misses the other table of EXCHANGE PARTITION, and both if it cannot parse the statement.
            tables.stream()
                    .filter(table -> statement.hasTable(database, table, isCurrent))
                    .forEach(upset::add);
        }
    }

    private void table(TableMapEventData table) {
        if (table.getDatabase().equals(database) && tables.contains(table.getTable())) {
            written.put(table.getTableId(), table);
        }
    }

    /** A session may log only some columns of its rows. Debezium would fail on them. */
    private void rows(EventData data) {
        if (data instanceof WriteRowsEventData insert) {
            upsetIfPartial(insert.getTableId(), insert.getRows(), insert.getIncludedColumns());
        } else if (data instanceof DeleteRowsEventData delete) {
            upsetIfPartial(delete.getTableId(), delete.getRows(), delete.getIncludedColumns());
        } else if (data instanceof UpdateRowsEventData update) {
            upsetIfPartial(update.getTableId(), update.getRows(), update.getIncludedColumnsBeforeUpdate());
            upsetIfPartial(update.getTableId(), update.getRows(), update.getIncludedColumns());
        }
    }

    private void upsetIfPartial(long number, List<?> rows, BitSet logged) {
        TableMapEventData table = written.get(number);
        if (table != null && logged.cardinality() < table.getColumnTypes().length) {
            upset.add(table.getTable());
            rows.clear();
        }
    }

    private void upsetWritten() {
        written.values().forEach(table -> upset.add(table.getTable()));
    }
}
