package dev.growler.addons.databases;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;

/** How one of Debezium's connectors is set up, and what its records mean. */
public interface ConnectorDialect {
    Map<String, String> settings();

    /** The offset, as JSON, from which the connector goes on at this position. */
    String offset(long position);

    /** It gets every record in order, heartbeats too, on one thread. */
    void translate(SourceRecord record, Consumer<ChangeStream.Event> events);

    /** For when the connector has stopped. */
    default void close() {}

    /** For when a value or an event has not passed through the {@link StandIn} that should have had it. */
    static GrowlerException missingStandIn() {
        return new GrowlerException(
                SqlState.INTERNAL_ERROR,
                "This version of Debezium is not the one that the add-on databases was built for");
    }

    /** The settings with which a connector for a SQL database finds it. It takes one host. */
    static Map<String, String> login(DatabaseAddress address, String user, int defaultPort) {
        String server = address.hosts().split(",", -1)[0];
        int colon = server.matches(".*:\\d+") ? server.lastIndexOf(':') : -1;
        return Map.of(
                "database.hostname",
                colon < 0 ? server : server.substring(0, colon),
                "database.port",
                colon < 0 ? String.valueOf(defaultPort) : server.substring(colon + 1),
                "database.user",
                user,
                "database.password",
                address.password().orElse(""));
    }
}
