package dev.growler.addons.databases.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import dev.growler.addons.databases.ConnectorDialect;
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
import org.jspecify.annotations.Nullable;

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
    private final EarlierXa earlier;
    private final Queue<String> upset = new ConcurrentLinkedQueue<>();
    /** Those of the tables that the present transaction has written to, by their numbers. */
    private final Map<Long, TableMapEventData> written = new HashMap<>();

    private volatile @Nullable RuntimeException failure;

    LogWatch(String database, Set<String> tables, EarlierXa earlier) {
        this.earlier = earlier;
        this.database = database;
        this.tables = tables;
        UNATTACHED.put(id, this);
    }

    public static void attach(Configuration settings, BinaryLogClient client) {
        LogWatch watch = requireNonNull(UNATTACHED.remove(settings.getString(SETTING)));
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onConnect(BinaryLogClient connected) {
                watch.intercept(connected);
            }
        });
    }

    /** By which the connector finds it. */
    Map.Entry<String, String> setting() {
        return Map.entry(SETTING, id);
    }

    /** Gives the names of the tables that have to be copied again, as far as they are new. */
    void drain(Consumer<String> names) {
        if (UNATTACHED.containsKey(id)) {
            throw ConnectorDialect.missingStandIn();
        } else if (failure != null) {
            throw failure;
        }
        for (String name = upset.poll(); name != null; name = upset.poll()) {
            names.accept(name);
        }
    }

    @Override
    public void close() {
        UNATTACHED.remove(id);
    }

    /** Takes the place of Debezium's listeners, which are all there once the client has connected. */
    private void intercept(BinaryLogClient client) {
        List<BinaryLogClient.EventListener> listeners = List.copyOf(client.getEventListeners());
        listeners.forEach(client::unregisterEventListener);
        var positions = new LogPositions();
        var transactions = new XaTransactions(xid -> earlier.find(xid, client), () -> upset.addAll(tables), event -> {
            see(event);
            listeners.forEach(listener -> listener.onEvent(event));
        });
        client.registerEventListener(event -> {
            try {
                positions.widen(event);
                transactions.accept(event);
            } catch (RuntimeException e) {
                // The client would only log it, and go on to the next event.
                failure = requireNonNullElse(failure, e);
            }
        });
    }

    private void see(Event event) {
        EventData data = event.getData();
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
        if (statement.starts("rollback")) {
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
