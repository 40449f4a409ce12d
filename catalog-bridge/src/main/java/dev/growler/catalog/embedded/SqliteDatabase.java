package dev.growler.catalog.embedded;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A pool of one SQLite connection, so that several of Iceberg's catalog calls can share a database transaction. */
final class SqliteDatabase extends JdbcClientPool {
    private static final int LOCK_WAIT_MILLIS = 60_000;

    private final Path file;
    private @Nullable Connection connection;

    SqliteDatabase(Path file) {
        super(1, "jdbc:sqlite:", Map.of());
        this.file = file;
    }

    @Override
    public <R> R run(Action<R, Connection, SQLException> action, boolean retry) {
        try {
            return action.run(connection());
        } catch (SQLException e) {
            // Iceberg would report this as "Unknown failure".
            throw failure(e);
        }
    }

    boolean holdsCatalog() {
        return finds("SELECT 1 FROM sqlite_master WHERE name = 'iceberg_tables'");
    }

    boolean holdsViews() {
        return finds("SELECT 1 FROM pragma_table_info('iceberg_tables') WHERE name = 'iceberg_type'");
    }

    List<String> metadataLocations() {
        return values("SELECT metadata_location FROM iceberg_tables WHERE metadata_location IS NOT NULL");
    }

    private boolean finds(String query) {
        return !values(query).isEmpty();
    }

    private List<String> values(String query) {
        return run(
                database -> {
                    try (Statement statement = database.createStatement();
                            ResultSet rows = statement.executeQuery(query)) {
                        var values = new ArrayList<String>();
                        while (rows.next()) {
                            values.add(rows.getString(1));
                        }
                        return values;
                    }
                },
                false);
    }

    /** Takes the write lock first: a transaction that began by reading could not wait for it. */
    void inTransaction(Runnable work) {
        run(database -> execute("BEGIN IMMEDIATE"), false);
        try {
            work.run();
            commit();
        } catch (RuntimeException | Error e) {
            // Closing rolls back, in whatever state the failure has left the connection.
            close();
            throw e;
        }
    }

    private void commit() {
        try {
            execute("COMMIT");
        } catch (SQLException e) {
            throw isBusy(e) ? failure(e) : new CommitStateUnknownException(failure(e));
        }
    }

    private boolean execute(String sql) throws SQLException {
        try (Statement statement = connection().createStatement()) {
            return statement.execute(sql);
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            var config = new SQLiteConfig();
            config.setBusyTimeout(LOCK_WAIT_MILLIS);
            // The commit is the removal of the journal; only EXTRA syncs that.
            config.setPragma(SQLiteConfig.Pragma.SYNCHRONOUS, "EXTRA");
            connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        }
        return connection;
    }

    private GrowlerException failure(SQLException cause) {
        String reason = isBusy(cause) ? "another process has kept it locked for a minute" : cause.getMessage();
        return new GrowlerException(SqlState.IO_ERROR, "Cannot use the catalog " + file + ": " + reason, cause);
    }

    private static boolean isBusy(SQLException failure) {
        return failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code;
    }

    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            close(open);
        }
    }
}
