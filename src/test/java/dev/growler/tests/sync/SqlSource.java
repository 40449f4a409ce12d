package dev.growler.tests.sync;

import dev.growler.tests.Program;
import dev.growler.tests.Warehouse;
import dev.growler.tests.catalogs.Servers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A database of PostgreSQL or MySQL. */
final class SqlSource implements Source {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    final String name = "source" + DATABASES.incrementAndGet();
    private final Program server;
    private final boolean isMysql;
    private Connection connection;

    SqlSource(Program server, boolean isMysql) throws SQLException {
        this.server = server;
        this.isMysql = isMysql;
        connection = connect("lake");
        run("CREATE DATABASE " + name);
        connection.close();
        connection = connect(name);
    }

    @Override
    public String url() {
        return urlOf(isMysql ? "root" : "ann:" + Servers.PASSWORD);
    }

    String urlOf(String login) {
        return "%s://%s@%s/%s".formatted(isMysql ? "mysql" : "postgresql", login, server.address(), name);
    }

    void run(String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(script);
        }
    }

    List<String> query(String sql) throws SQLException {
        return Warehouse.rows(connection, sql);
    }

    @Override
    public void create(String table) throws SQLException {
        run("CREATE TABLE %s (id INT PRIMARY KEY, n INT, note TEXT)".formatted(table));
        if (!isMysql) {
            run("ALTER TABLE %s ALTER note SET STORAGE EXTERNAL".formatted(table));
        }
    }

    /** The same columns, without a key. */
    void createKeyless(String table) throws SQLException {
        run("CREATE TABLE %s (id INT, n INT, note TEXT)".formatted(table));
        if (!isMysql) {
            run("ALTER TABLE %s REPLICA IDENTITY FULL".formatted(table));
        }
    }

    void deleteOne(String table, int id) throws SQLException {
        run((isMysql
                        ? "DELETE FROM %s WHERE id = %d LIMIT 1"
                        : "DELETE FROM %s WHERE ctid = (SELECT ctid FROM %1$s WHERE id = %d LIMIT 1)")
                .formatted(table, id));
    }

    @Override
    public void put(String table, int id, int n, String note) throws SQLException {
        run("INSERT INTO %s (id, n, note) VALUES (%d, %d, '%s') %s n = %3$d, note = '%4$s'"
                .formatted(table, id, n, note, isMysql ? "ON DUPLICATE KEY UPDATE" : "ON CONFLICT (id) DO UPDATE SET"));
    }

    @Override
    public void bump(String table, int from, int to) throws SQLException {
        run("UPDATE %s SET n = n + 1 WHERE id BETWEEN %d AND %d".formatted(table, from, to));
    }

    @Override
    public void delete(String table, int id) throws SQLException {
        run("DELETE FROM %s WHERE id = %d".formatted(table, id));
    }

    @Override
    public void move(String table, int id, int to) throws SQLException {
        run("BEGIN; DELETE FROM %s WHERE id = %d; UPDATE %1$s SET id = %2$d WHERE id = %d; COMMIT"
                .formatted(table, to, id));
    }

    @Override
    public AutoCloseable beginInsert(String table, int id, int n) throws SQLException {
        Connection other = connect(name);
        other.setAutoCommit(false);
        other.setSavepoint();
        try (Statement statement = other.createStatement()) {
            statement.execute("INSERT INTO %s VALUES (%d, %d, '')".formatted(table, id, n));
        }
        return () -> {
            try (other) {
                other.commit();
            }
        };
    }

    @Override
    public void createView(String view, String table) throws SQLException {
        run("CREATE VIEW %s AS SELECT * FROM %s WHERE n > 1".formatted(view, table));
    }

    @Override
    public void truncate(String table) throws SQLException {
        run("TRUNCATE TABLE " + table);
    }

    @Override
    public void addColumn(String table) throws SQLException {
        run("ALTER TABLE %s ADD COLUMN extra INT DEFAULT 7".formatted(table));
    }

    @Override
    public List<String> rows(String table) throws SQLException {
        return query("SELECT id, n, length(note) FROM %s ORDER BY 1, 2, 3".formatted(table));
    }

    @Override
    public void restart() {
        server.restart(() -> connection = connect(name));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private Connection connect(String database) throws SQLException {
        return isMysql
                ? DriverManager.getConnection(
                        "jdbc:mariadb://%s/%s?allowMultiQueries=true&allowPublicKeyRetrieval=true"
                                .formatted(server.address(), database),
                        "root",
                        "")
                : DriverManager.getConnection(
                        "jdbc:postgresql://%s/%s".formatted(server.address(), database), "ann", Servers.PASSWORD);
    }
}
