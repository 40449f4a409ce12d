package dev.growler.addons.databases.mysql;

import com.mysql.cj.conf.PropertyKey;
import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.MysqlParameters;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One database of a MySQL server. */
public final class MysqlSource implements Database {
    private static final String COLUMNS = """
            SELECT c.table_schema, c.table_name, c.column_name,
                concat(column_type, if(data_type REGEXP 'char|text' AND character_set_name <> 'utf8mb4', concat(' character set ', character_set_name), '')),
                seq_in_index, table_type
            FROM information_schema.tables t
            JOIN information_schema.columns c ON c.table_schema = t.table_schema AND c.table_name = t.table_name
            LEFT JOIN information_schema.statistics k ON k.table_schema = c.table_schema AND k.table_name = c.table_name
                AND k.column_name = c.column_name AND index_name = 'PRIMARY'
            WHERE t.table_schema = database() AND table_type IN ('BASE TABLE', 'VIEW') ORDER BY c.table_name, ordinal_position""";
    /** A statement has its time before it has a transaction, as while it waits for a lock. Threads of the system user make this a replica. */
    private static final String WRITERS = """
            SELECT greatest(
                    (SELECT coalesce(max(unix_timestamp() - unix_timestamp(trx_started) + 1), 0) FROM information_schema.innodb_trx WHERE NOT trx_is_read_only),
                    (SELECT coalesce(max(time + 1), 0) FROM information_schema.processlist WHERE command IN ('Query', 'Execute') AND id <> connection_id())),
                @@read_only OR EXISTS (SELECT 1 FROM information_schema.processlist WHERE user = 'system user')""";

    private static final String TLS_EXAMPLE =
            "sslMode=VERIFY_IDENTITY&trustCertificateKeyStoreUrl=file:FILE&trustCertificateKeyStorePassword=PASSWORD";
    private static final Map<String, String> DEFAULTS =
            Map.of("connectTimeout", "15000", "allowPublicKeyRetrieval", "true", "characterEncoding", "UTF-8");

    private final DatabaseAddress address;
    private final Runnable checkCancelled;
    private final SqlConnection connection;

    public MysqlSource(DatabaseAddress address, Runnable checkCancelled) {
        this.address = new DatabaseAddress(
                address.kind(),
                address.scheme(),
                address.hosts(),
                address.name(),
                address.user(),
                address.password(),
                MysqlParameters.checked(
                        address.parameters(), name -> PropertyKey.fromValue(name) != null, TLS_EXAMPLE));
        this.checkCancelled = checkCancelled;
        this.connection = connect();
    }

    static String quoted(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public String identity() {
        return connection.value("SELECT concat(@@server_uuid, '/', database())");
    }

    /** They need no version, as the log tells of every change of a definition. */
    @Override
    public List<SourceTable> tables(BiPredicate<String, String> wanted) {
        return connection.rows(COLUMNS).stream()
                .filter(row -> wanted.test(row.get(0), row.get(1)))
                .collect(Collectors.groupingBy(row -> row.get(1), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(MysqlSource::table)
                .toList();
    }

    /** It takes the privilege PROCESS, and a replica does not know its source's transactions. InnoDB gives times in the system's zone. */
    @Override
    public Optional<Duration> oldestWriter() {
        connection.run("SET time_zone = 'SYSTEM'");
        try {
            return Optional.of(connection.rows(WRITERS).get(0))
                    .filter(row -> row.get(1).equals("0"))
                    .map(row -> Duration.ofSeconds(Long.parseLong(row.get(0))));
        } catch (GrowlerException e) {
            if (e.state() != SqlState.NOT_PERMITTED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public Export export(List<SourceTable> tables) {
        return MysqlExport.open(connect());
    }

    @Override
    public ChangeLog changeLog(String name) {
        return new MysqlLog(address, connection, this::connect);
    }

    @Override
    public void close() {
        connection.close();
    }

    private static SourceTable table(List<List<String>> columns) {
        return new SourceTable(
                columns.get(0).get(0),
                columns.get(0).get(1),
                columns.get(0).get(5).equals("VIEW") ? SourceTable.VIEW : "",
                SourceTable.Shape.COLUMNS,
                columns.stream()
                        .map(column -> new SourceColumn(
                                column.get(2),
                                column.get(3),
                                MysqlType.of(column.get(3)).stored()))
                        .toList(),
                IntStream.range(0, columns.size())
                        .boxed()
                        .filter(i -> !columns.get(i).get(4).isEmpty())
                        .sorted(Comparator.comparing(
                                i -> Integer.valueOf(columns.get(i).get(4))))
                        .toList());
    }

    private SqlConnection connect() {
        try {
            return new SqlConnection(
                    new com.mysql.cj.jdbc.NonRegisteringDriver(), "mysql", DEFAULTS, address, checkCancelled);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
