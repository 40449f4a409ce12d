package dev.growler.addons.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.EngineStream;
import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.database.ChangeLog;
import dev.growler.common.database.ChangeStream;
import dev.growler.common.database.DatabaseAddress;
import dev.growler.common.database.SourceTable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** MySQL's binary log. A position has the file's number in its upper half, and the offset in its lower. */
final class MysqlLog implements ChangeLog {
    private static final Map<String, String> NEEDED =
            Map.of("log_bin", "ON", "binlog_format", "ROW", "binlog_row_image", "FULL", "binlog_row_value_options", "");
    private static final String CASCADES = """
            SELECT table_name FROM information_schema.referential_constraints
            WHERE constraint_schema = database() AND concat(update_rule, delete_rule) REGEXP 'CASCADE|SET'""";

    private final DatabaseAddress address;
    private final SqlConnection connection;
    private final Supplier<SqlConnection> connect;
    private final Charsets charsets;

    MysqlLog(DatabaseAddress address, SqlConnection connection, Supplier<SqlConnection> connect) {
        this.address = address;
        this.connection = connection;
        this.connect = connect;
        this.charsets = new Charsets(connection);
    }

    static long position(String file, long offset) {
        return (Long.parseLong(file.substring(file.lastIndexOf('.') + 1)) << Integer.SIZE) | offset;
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
        List<String> status = status();
        return position(status.get(0), Long.parseLong(status.get(1)));
    }

    @Override
    public Optional<String> whyLost(long position) {
        boolean isHeld = connection.rows("SHOW BINARY LOGS").stream()
                .anyMatch(file -> position(file.get(0), 0) <= position
                        && position <= position(file.get(0), Long.parseLong(file.get(1))));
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
                        file,
                        from),
                from);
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
