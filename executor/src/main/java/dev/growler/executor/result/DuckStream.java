package dev.growler.executor.result;

import dev.growler.common.GrowlerException;
import dev.growler.executor.result.DuckInternals.DuckResult;
import dev.growler.executor.result.DuckInternals.DuckVector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A result that is still in DuckDB. It holds the connection's lock whenever it touches native memory. */
final class DuckStream {
    private final ResultSet results;
    private final DuckResult result;
    private final List<DataType> types;
    private final ZoneId zone;
    private List<DuckVector> columns = List.of();
    private boolean fetching;
    private @Nullable LongFunction<ArrowBatches> importer;
    private @Nullable ArrowBatches batches;
    private long fetchedRows;

    DuckStream(ResultSet results, List<DataType> types, ZoneId zone) throws SQLException {
        this.results = results;
        this.result = new DuckResult(results, results.getStatement().getConnection());
        this.types = types;
        this.zone = zone;
    }

    /** Gives the next chunk, or null after the last. */
    @Nullable
    Chunk fetch() throws SQLException {
        Lock lock = lockOpenResult();
        try {
            setFetching(true);
            if (batches == null && importer != null && fetchedRows >= ArrowChunks.BATCH_ROWS) {
                batches = importer.apply(result.toArrow(ArrowChunks.BATCH_ROWS));
            }
            if (batches != null) {
                List<ArrowBatches.Buffers> batch = batches.next();
                return batch.isEmpty() ? null : ArrowChunks.of(batch, types, zone);
            }
            columns = result.fetch();
            if (columns.isEmpty()) {
                return null;
            }
            var vectors = new Vector[columns.size()];
            for (int column = 0; column < vectors.length; column++) {
                vectors[column] = copy(column);
            }
            fetchedRows += columns.get(0).nulls().length;
            return new Chunk(columns.get(0).nulls().length, vectors);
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
            DuckVector vector = columns.get(column);
            boolean[] nulls = vector.nulls();
            @Nullable String[] texts = vector.isAllNull() ? new String[nulls.length] : result.castToText(column);
            if (vector.kind() == TypeKind.VARIANT) {
                // The cast makes JSON's null SQL's NULL.
                Arrays.setAll(texts, row -> texts[row] == null && !nulls[row] ? "null" : texts[row]);
            }
            return texts;
        } finally {
            lock.unlock();
        }
    }

    /** Has a result of flat columns go on through Arrow, once it has turned out to be large. */
    void allowArrow(LongFunction<ArrowBatches> given) {
        if (importer == null && types.stream().allMatch(ArrowChunks::takes)) {
            importer = given;
        }
    }

    boolean usesArrow() {
        return batches != null;
    }

    boolean canCast() {
        return importer == null;
    }

    void close() throws SQLException {
        if (batches != null) {
            batches.close();
        }
    }

    void export(long batchRows, ArrowConsumer consumer) throws SQLException {
        Lock lock = lockOpenResult();
        try {
            setFetching(true);
            consumer.accept(result.toArrow(batchRows));
        } finally {
            setFetching(false);
            lock.unlock();
        }
    }

    /** Stops a fetch in another thread. That thread's lock keeps the connection alive until this call is over. */
    synchronized void interrupt() throws SQLException {
        if (fetching) {
            result.interrupt();
        }
    }

    /** Copies a column of the last chunk. The labels and names that the driver garbles are whole in its text. */
    private Vector copy(int column) throws SQLException {
        DuckVector source = columns.get(column);
        if (source.kind() == TypeKind.ENUM) {
            return new ObjectVector(castToText(column));
        }
        if (types.get(column).name().equals("TIMESTAMPTZ_NS")) {
            return new ObjectVector(Arrays.stream(source.objects())
                    .map(text -> text == null ? null : PackedTimes.withWholeOffset((String) text, zone))
                    .toArray());
        }
        var copier = new VectorCopier(zone);
        try {
            Vector values = copier.copy(source);
            return copier.hasNamesInDoubt() ? GarbledNames.restore(values, castToText(column)) : values;
        } catch (GrowlerException e) {
            return new UnreadableVector(e.getMessage());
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
