package dev.growler.addons.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.EngineStream;
import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceTable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** MySQL's binary log.  See {@link LogPositions}. */
final class MysqlLog implements ChangeLog {
    private static final Map<String, String> NEEDED =
            Map.of("log_bin", "ON", "binlog_format", "ROW", "binlog_row_image", "FULL", "binlog_row_value_options", "");
    /** Ten to a second. */
    private static final int ROTATION_WAITS = 600;

    private static final String CASCADES = """
            SELECT table_name FROM information_schema.referential_constraints
            WHERE constraint_schema = database() AND concat(update_rule, delete_rule) REGEXP 'CASCADE|SET'""";

    private final DatabaseAddress address;
    private final SqlConnection connection;
    private final Supplier<SqlConnection> connect;
    private final Charsets charsets;
    private final LogFiles files;
    /** See {@link LogFingerprint}. */
    private long since;

    MysqlLog(DatabaseAddress address, SqlConnection connection, Supplier<SqlConnection> connect) {
        this.address = address;
        this.connection = connection;
        this.connect = connect;
        this.charsets = new Charsets(connection);
        this.files = new LogFiles(connect);
    }

    @Override
    public void check(List<SourceTable> tables) {
        NEEDED.forEach((name, wanted) -> variable(name)
                .filter(value -> !value.equals(wanted))
                .ifPresent(value -> {
                    throw address.failure(
                            SqlState.NOT_READY,
                            "mode = 'cdc' needs the server's setting %s = '%s', not '%s'"
                                    .formatted(name, wanted, value),
                            null);
                }));
        List<String> status = withPrivilege(this::status);
        boolean isIgnored = List.of(status.get(3).split(",", -1)).contains(address.name())
                || !(status.get(2).isEmpty()
                        || List.of(status.get(2).split(",", -1)).contains(address.name()));
        if (isIgnored) {
            throw address.failure(
                    SqlState.NOT_READY,
                    "the server does not log this database. See its options binlog-do-db and binlog-ignore-db",
                    null);
        }
        // It takes the privilege that a stream does.
        withPrivilege(() -> connection.rows("SHOW REPLICAS"));
        capture(tables, notice -> {});
    }

    @Override
    public List<SourceTable> capture(List<SourceTable> tables, Consumer<String> notices) {
        checkReplica();
        List<List<String>> foreign = connection.rows(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = database() AND engine <> 'InnoDB'");
        // From 9.6 on, the server does such work where the log sees it.
        List<List<String>> cascading = variable("innodb_native_foreign_keys").equals(Optional.of("OFF"))
                ? List.of()
                : connection.rows(CASCADES);
        for (SourceTable table : tables) {
            if (foreign.contains(List.of(table.name()))) {
                throw unfit(table, "is not in InnoDB, and so has no transactions");
            } else if (cascading.contains(List.of(table.name()))) {
                throw unfit(table, "has a foreign key that cascades, and this server does not log what that changes");
            } else if (!Charset.defaultCharset().equals(UTF_8)
                    && !table.fullName().matches("\\p{ASCII}*")) {
                throw unfit(
                        table, "has a name that the log's reader knows only if Java runs with -Dfile.encoding=UTF-8");
            }
            table.columns().stream()
                    .filter(column -> MysqlType.of(column.declared()).fromLog().isEmpty())
                    .findFirst()
                    .ifPresent(column -> {
                        throw unfit(
                                table,
                                "has the column %s, whose type %s cannot be read from the log"
                                        .formatted(column.name(), column.declared()));
                    });
        }
        return tables;
    }

    /** The tables take no writes for the moment in which the snapshot and the position are taken. */
    @Override
    public Start start(List<SourceTable> tables) {
        try (SqlConnection locker = connect.get()) {
            locker.run("SET lock_wait_timeout = 30");
            withPrivilege(() -> {
                locker.run(tables.stream()
                        .map(table -> MysqlSource.quoted(table.name()) + " READ")
                        .collect(joining(", ", "LOCK TABLES ", "")));
                return locker;
            });
            long position = end();
            return new Start(MysqlExport.open(connect.get()), position);
        }
    }

    @Override
    public long end() {
        for (int waits = 0; waits < ROTATION_WAITS; waits++) {
            List<String> status = status();
            long offset = Long.parseLong(status.get(1));
            if (offset <= LogPositions.LAST_OFFSET) {
                return LogPositions.of(status.get(0), offset);
            }
            connection.run("DO sleep(0.1)");
        }
        throw address.failure(
                SqlState.NOT_READY,
                "its binary log has passed 4 GiB without starting a new file. Have FLUSH BINARY LOGS run",
                null);
    }

    /** The newest file is read first, so that a reset at any moment shows in the earlier fingerprint's file or in the next call. */
    @Override
    public Optional<String> fingerprint(String earlier) {
        Optional<LogFingerprint> last = LogFingerprint.parse(earlier);
        List<LogFiles.File> held = LogFiles.list(connection);
        LogFiles.File newest = held.get(held.size() - 1);
        long now = Long.parseLong(connection.value("SELECT unix_timestamp()"));
        long created = files.created(newest);
        if (created == now) {
            // A reset within this second would begin a file that looks the same.
            connection.run("DO sleep(1)");
        }
        since = last.map(LogFingerprint::since).orElseGet(this::end);
        var present = new LogFingerprint(newest.start(), created, since);
        boolean isReset = last.filter(known -> !known.equals(present))
                .filter(known -> isReset(known, held))
                .isPresent();
        return isReset ? Optional.empty() : Optional.of(present.text());
    }

    /** A file that is older than all that are held has been purged, which {@link #whyLost} judges. */
    private boolean isReset(LogFingerprint known, List<LogFiles.File> held) {
        return known.file() >= held.get(0).start()
                && held.stream()
                        .noneMatch(file -> file.start() == known.file() && files.created(file) == known.created());
    }

    @Override
    public Optional<String> whyLost(long position) {
        boolean isHeld = LogFiles.list(connection).stream().anyMatch(file -> file.holds(position));
        return isHeld
                ? Optional.empty()
                : Optional.of("its binary log %s has been purged or reset".formatted(fileOf(position)));
    }

    @Override
    public ChangeStream stream(List<SourceTable> tables, long from) {
        String file = fileOf(from);
        return new EngineStream(
                address,
                new MysqlDialect(
                        address,
                        connection.value("SELECT substring_index(user(), '@', 1)"),
                        tables,
                        charsets,
                        StreamTls.settings(connection),
                        new EarlierXa(files, from, since),
                        file,
                        from),
                from);
    }

    /** A server can be made a replica while it runs, so this is asked at every step. */
    private void checkReplica() {
        String setting = variable("log_replica_updates").isPresent() ? "log_replica_updates" : "log_slave_updates";
        String channels = setting.contains("replica") ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        if (variable(setting).equals(Optional.of("OFF"))
                && !connection.rows(channels).isEmpty()) {
            throw address.failure(
                    SqlState.NOT_READY,
                    "it is a replica that does not log the changes that it receives. Sync from its source, or restart it with %s = ON and sync once with force = true"
                            .formatted(setting),
                    null);
        }
    }

    private String fileOf(long position) {
        return status().get(0).replaceFirst("\\d+$", String.format(Locale.ROOT, "%06d", position >>> Integer.SIZE));
    }

    private List<String> status() {
        boolean hasOldWords = connection.value("SELECT version()").matches("(5\\.|8\\.[01]\\.).*");
        return connection
                .rows(hasOldWords ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS")
                .get(0);
    }

    private Optional<String> variable(String name) {
        return connection.rows("SHOW GLOBAL VARIABLES LIKE ?", name).stream()
                .map(row -> row.get(1))
                .findFirst();
    }

    private <T> T withPrivilege(Supplier<T> work) {
        try {
            return work.get();
        } catch (GrowlerException e) {
            throw e.state() != SqlState.NOT_PERMITTED
                    ? e
                    : address.failure(
                            SqlState.NOT_PERMITTED,
                            "mode = 'cdc' needs more privileges. Have these run: GRANT REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO %s; GRANT SELECT, LOCK TABLES ON %s.* TO %1$s"
                                    .formatted(account(), MysqlSource.quoted(address.name())),
                            e);
        }
    }

    private String account() {
        return connection.value(
                "SELECT concat(quote(substring_index(current_user(), '@', 1)), '@', quote(substring_index(current_user(), '@', -1)))");
    }

    private GrowlerException unfit(SourceTable table, String reason) {
        return address.failure(
                SqlState.NOT_SUPPORTED,
                "table %s %s. Leave it out with the option tables, or sync it with mode = 'full'"
                        .formatted(table.name(), reason),
                null);
    }
}
