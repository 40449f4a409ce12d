package dev.growler.addons.databases.postgres;

import dev.growler.addons.databases.SqlConnection;
import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.SourceTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** A PostgreSQL database. */
public final class PostgresSource implements Database {
    /** So that the export and the stream spell values alike, whatever the server's or the user's defaults. It follows the URL's options. */
    private static final String SPELLING =
            "-c DateStyle=ISO -c IntervalStyle=iso_8601 -c bytea_output=hex -c extra_float_digits=3";

    /** The driver sends the zone of this machine, which overrides any option. */
    static final String SET_ZONE = "SET TimeZone = 'UTC'";

    private final DatabaseAddress address;
    private final Runnable checkCancelled;
    private final SqlConnection connection;

    public PostgresSource(DatabaseAddress address, Runnable checkCancelled) {
        this.address = address.with("options", address.parameters().getOrDefault("options", "") + " " + SPELLING);
        this.checkCancelled = checkCancelled;
        this.connection = connect(Map.of());
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String quoted(SourceTable table) {
        return quoted(table.schema()) + "." + quoted(table.name());
    }

    @Override
    public String identity() {
        return connection.value(
                "SELECT system_identifier || '/' || d.oid FROM pg_control_system(), pg_database d WHERE datname = current_database()");
    }

    @Override
    public List<SourceTable> tables(BiPredicate<String, String> wanted) {
        return PostgresTables.read(connection, wanted);
    }

    /** A writer whose start this user cannot see counts as having been open for ever: another user's, a prepared one, or the primary's. */
    @Override
    public Optional<Duration> oldestWriter() {
        return Optional.of(Duration.ofMillis(Long.parseLong(connection.value("""
                SELECT coalesce(ceil(1000 * extract(epoch FROM now() - min(began))), 0)::bigint FROM (
                    SELECT coalesce(xact_start, 'epoch') FROM pg_stat_activity
                    WHERE datname = current_database() AND (xact_start IS NOT NULL OR backend_xid IS NOT NULL)
                    UNION ALL SELECT 'epoch' FROM pg_prepared_xacts WHERE database = current_database()
                    UNION ALL SELECT 'epoch' FROM txid_current_snapshot() s
                    WHERE pg_is_in_recovery() AND txid_snapshot_xmin(s) < txid_snapshot_xmax(s)) writers(began)"""))));
    }

    @Override
    public Export export(List<SourceTable> tables) {
        return PostgresExport.open(connect(Map.of()), tables, Optional.empty());
    }

    @Override
    public ChangeLog changeLog(String name) {
        return new PostgresLog(name, address, connection, this::connect, checkCancelled);
    }

    @Override
    public void close() {
        connection.close();
    }

    private SqlConnection connect(Map<String, String> more) {
        var settings =
                new HashMap<>(Map.of("ApplicationName", "growler", "loginTimeout", "20", "tcpKeepAlive", "true"));
        settings.putAll(more);
        return new SqlConnection(new org.postgresql.Driver(), "postgresql", settings, address, checkCancelled);
    }
}
