package dev.growler.catalog.embedded;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.sql.SqlDatabase;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** A pool of one SQLite connection, so that several of Iceberg's catalog calls can share a database transaction. */
final class SqliteDatabase extends SqlDatabase {

    private static final int MOST_ANSWERS = 1_000;

    /** The answers that were given since the database was seen at a version. */
    private record Answers(long version, Map<List<?>, Object> byQuestion) {}

    private final Path file;
    private final Cancellation cancellation;
    private @Nullable Connection connection;
    private @Nullable PreparedStatement versionQuery;
    private @Nullable Answers answers;

    SqliteDatabase(Path file, Cancellation cancellation) {

        this.file = file;
        this.cancellation = cancellation;
    }

    @Override
    protected <R> R call(Action<R, Connection, SQLException> action) {
        try {
            return action.run(connection());
        } catch (SQLException e) {

            throw failure(e);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T recall(List<?> question, Supplier<T> answer) {

        long version = call(this::dataVersion);
        if (answers == null
                || answers.version() != version
                || answers.byQuestion().size() >= MOST_ANSWERS) {
            answers = new Answers(version, new HashMap<>());
        }
        Map<List<?>, Object> known = answers.byQuestion();
        if (!known.containsKey(question)) {
            known.put(question, answer.get());
        }
        return (T) requireNonNull(known.get(question));
    }

    @Override
    public void forget() {
        answers = null;
    }

    /** A number that rises with each commit of another connection, and with each row that this one changes. */
    private long dataVersion(Connection database) throws SQLException {
        if (versionQuery == null) {
            versionQuery = database.prepareStatement("PRAGMA data_version");
        }
        try (ResultSet version = versionQuery.executeQuery()) {
            version.next();
            return version.getLong(1)
                    + database.unwrap(SQLiteConnection.class).getDatabase().total_changes();
        } catch (SQLException e) {
            // The driver has closed the statement.
            versionQuery = null;
            throw e;
        }
    }

    boolean holdsCatalog() {
        return finds("SELECT 1 FROM sqlite_master WHERE name = 'iceberg_tables'");
    }

    @Override
    public boolean holdsViews() {
        return finds("SELECT 1 FROM pragma_table_info('iceberg_tables') WHERE name = 'iceberg_type'");
    }

    List<String> metadataLocations() {
        return values("SELECT metadata_location FROM iceberg_tables WHERE metadata_location IS NOT NULL");
    }

    private boolean finds(String query) {
        return !values(query).isEmpty();
    }

    private List<String> values(String query) {
        return rows(query).stream().map(row -> row.get(0)).toList();
    }

    /** Takes the write lock first: a transaction that began by reading could not wait for it. */
    @Override
    public void inTransaction(Runnable work) {
        call(database -> execute("BEGIN IMMEDIATE"));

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

            connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toUri());
            BusyHandler.setHandler(connection, new LockWait(cancellation));
            try {
                // The commit is the removal of the journal; only EXTRA syncs that.
                execute("PRAGMA synchronous = EXTRA");
            } catch (SQLException e) {
                close();
                throw e;
            }
        }
        return connection;
    }

    private GrowlerException failure(SQLException cause) {
        if (isBusy(cause)) {
            cancellation.check();
        }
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
        versionQuery = null;
        forget();
        if (open != null) {
            close(open);
        }
    }
}
