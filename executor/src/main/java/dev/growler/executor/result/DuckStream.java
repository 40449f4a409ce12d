package dev.growler.executor.result;

import dev.growler.executor.result.DuckInternals.DuckResult;
import dev.growler.executor.result.DuckInternals.DuckVector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** A result that is still in DuckDB. It holds the connection's lock whenever it touches native memory. */
final class DuckStream {
    private final ResultSet results;
    private final DuckResult result;
    private final VectorCopier copier;
    private boolean fetching;

    DuckStream(ResultSet results, ZoneId zone) {
        this.results = results;
        this.result = new DuckResult(results);
        this.copier = new VectorCopier(zone);
    }

    /** Gives the next chunk, or null after the last. */
    @Nullable
    Chunk fetch() throws SQLException {
        Lock lock = lockOpenResult();
        try {
            setFetching(true);
            List<DuckVector> columns = result.fetch();
            if (columns.isEmpty()) {
                return null;
            }
            return new Chunk(
                    columns.get(0).nulls().length,
                    columns.stream().map(copier::copy).toArray(Vector[]::new));
        } finally {
            setFetching(false);
            lock.unlock();
        }
    }

    /** Casts a column of the chunk that was fetched last to VARCHAR, with the connection's settings. */
    @Nullable
    String[] castToText(int column) throws SQLException {
        Lock lock = lockOpenResult();
        try {
            return result.castToText(column);
        } finally {
            lock.unlock();
        }
    }

    /** Stops a fetch in another thread. That thread's lock keeps the connection alive until this call is over. */
    synchronized void interrupt() throws SQLException {
        if (fetching) {
            result.interrupt();
        }
    }

    private synchronized void setFetching(boolean fetching) {
        this.fetching = fetching;
    }

    private Lock lockOpenResult() throws SQLException {
        Lock lock = result.connectionLock();
        lock.lock();
        if (results.isClosed() || result.connection().isClosed()) {
            lock.unlock();
            throw new SQLException("The result was closed before its last row");
        }
        return lock;
    }
}
