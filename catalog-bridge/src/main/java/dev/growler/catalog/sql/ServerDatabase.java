package dev.growler.catalog.sql;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import javax.sql.DataSource;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/** Borrows a connection from the pool for each call, and keeps one for the length of a transaction. */
final class ServerDatabase extends SqlDatabase {
    /** Any number will do, as long as all of Growler's writers have the same. */
    private static final String POSTGRESQL_LOCK = "SELECT pg_advisory_xact_lock(7318604925)";

    private static final String MYSQL_LOCK_NAME = "left(concat('growler.', database()), 64)";

    private static final List<String> TABLES = List.of("iceberg_tables", "iceberg_namespace_properties");
    /** Each takes a privilege that commits need, and changes no row. */
    private static final List<String> IDLE_WRITES = List.of(
            "INSERT INTO %s (catalog_name) SELECT '' WHERE false",
            "UPDATE %s SET catalog_name = catalog_name WHERE false", "DELETE FROM %s WHERE false");

    /** A wait for the lock is cut into parts, each shorter than the silence after which the server counts as gone. */
    private static final int LOCK_WAITS = 6;

    private static final int LOCK_WAIT_SECONDS = 20;
    private static final String POSTGRESQL_LOCK_TIMED_OUT = "55P03";
    private static final String MYSQL_UNKNOWN_TABLE = "42S02";

    private final ServerAddress address;
    private final ServerPools pools;
    private final DataSource pool;
    private @Nullable Connection pinned;
    private boolean closed;

    ServerDatabase(ServerAddress address, ServerPools pools) {
        this.pools = pools;
        this.address = address;
        this.pool = pools.acquire(address);
    }

    boolean holdsCatalog() {
        return hasColumn("table_name");
    }

    @Override
    public boolean holdsViews() {
        return hasColumn("iceberg_type");
    }

    /** Has the server judge the statements of a commit, and undoes them. */
    void rehearseCommit() {
        boolean isNew = !holdsCatalog();
        call(connection -> {
            connection.setAutoCommit(false);
            try (java.sql.Statement statement = connection.createStatement()) {
                for (String table : TABLES) {
                    if (isNew) {
                        rehearse(statement, "CREATE TABLE IF NOT EXISTS %s (catalog_name TEXT)".formatted(table));
                    }
                    for (String write : IDLE_WRITES) {
                        rehearse(statement, write.formatted(table));
                    }
                }
            } finally {
                connection.rollback();
            }
            return connection;
        });
    }

    /** MySQL cannot undo a CREATE, but checks privileges when it prepares a statement, and before it looks for the table. */
    private void rehearse(java.sql.Statement statement, String sql) {
        try {
            statement.execute(address.mysql() ? "PREPARE rehearsal FROM '%s'".formatted(sql.replace("'", "''")) : sql);
        } catch (SQLException e) {
            if (!MYSQL_UNKNOWN_TABLE.equals(e.getSQLState())) {
                throw new GrowlerException(
                        SqlState.NOT_PERMITTED,
                        "Cannot commit to the catalog %s: %s. Its user needs CREATE on the schema for the first commit (on MySQL also ALTER), and INSERT, UPDATE and DELETE on %s"
                                .formatted(
                                        address,
                                        String.valueOf(e.getMessage())
                                                .lines()
                                                .findFirst()
                                                .orElse(""),
                                        String.join(" and ", TABLES)),
                        e);
            }
        }
    }

    private boolean hasColumn(String column) {
        String query = address.mysql()
                ? "SELECT 1 FROM information_schema.columns WHERE table_schema = database() AND table_name = 'iceberg_tables' AND column_name = ?"
                : "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass('iceberg_tables') AND attname = ?";
        return !rows(query, column).isEmpty();
    }

    @Override
    protected <R> R call(Action<R, Connection, SQLException> action) {
        try {
            if (pinned != null) {
                return action.run(pinned);
            }
            try (Connection borrowed = pool.getConnection()) {
                return action.run(borrowed);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void inTransaction(Runnable work) {
        Connection connection;
        try {
            connection = pool.getConnection();
        } catch (SQLException e) {
            throw failure(e);
        }
        pinned = connection;
        try {
            lock();
            work.run();
            commit(connection);
        } finally {
            pinned = null;
            giveBack(connection);
        }
    }

    private void lock() {
        for (int i = 0; i < LOCK_WAITS; i++) {
            if (call(this::waitForLock)) {
                return;
            }
        }
        throw failure(new SQLException("another writer has kept it locked for two minutes"));
    }

    private boolean waitForLock(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        if (address.mysql()) {
            return "1"
                    .equals(rows("SELECT get_lock(%s, %d)".formatted(MYSQL_LOCK_NAME, LOCK_WAIT_SECONDS))
                            .get(0)
                            .get(0));
        }
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute("SET LOCAL lock_timeout = '%ds'; %s".formatted(LOCK_WAIT_SECONDS, POSTGRESQL_LOCK));
            return true;
        } catch (SQLException e) {
            if (!POSTGRESQL_LOCK_TIMED_OUT.equals(e.getSQLState())) {
                throw e;
            }
            connection.rollback();
            return false;
        }
    }

    private void commit(Connection connection) {
        try {
            connection.commit();
        } catch (SQLException e) {
            throw new CommitStateUnknownException(failure(e));
        }
    }

    private void giveBack(Connection connection) {
        try (connection;
                java.sql.Statement statement = connection.createStatement()) {
            connection.rollback();
            if (address.mysql()) {
                statement.execute("DO release_lock(" + MYSQL_LOCK_NAME + ")");
            }
        } catch (SQLException e) {
            // The connection is broken, and its locks end with it. How the transaction ended has been told.
            System.getLogger(ServerDatabase.class.getName()).log(System.Logger.Level.DEBUG, "Lost a connection", e);
        }
    }

    private GrowlerException failure(SQLException cause) {
        // The pool's own message tells only that it has no connection.
        Throwable reason =
                cause instanceof SQLTransientConnectionException ? requireNonNullElse(cause.getCause(), cause) : cause;
        return new GrowlerException(
                SqlState.IO_ERROR, "Cannot use the catalog " + address + ": " + reason.getMessage(), cause);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            pools.release(address);
        }
    }
}
