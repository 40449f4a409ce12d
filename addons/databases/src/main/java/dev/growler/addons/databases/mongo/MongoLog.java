package dev.growler.addons.databases.mongo;

import com.mongodb.MongoServerException;
import com.mongodb.client.MongoCursor;
import com.mongodb.connection.ClusterConnectionMode;
import com.mongodb.connection.ClusterSettings;
import dev.growler.addons.databases.EngineStream;
import dev.growler.common.SqlState;
import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceTable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;

/** MongoDB's change stream. A position is a cluster time, and the changes of that very time are still to come. */
final class MongoLog implements ChangeLog {
    private static final int HISTORY_LOST = 286;

    private final MongoSource source;

    MongoLog(MongoSource source) {
        this.source = source;
    }

    @Override
    public void check(List<SourceTable> tables) {
        if (!source.hello().containsKey("operationTime")) {
            throw source.address.failure(
                    SqlState.NOT_READY,
                    "mode = 'cdc' needs a replica set. One node will do: start it with --replSet NAME, and run rs.initiate()",
                    null);
        }
        whyLost(end());
        tables.forEach(source::refuseTimeSeries);
    }

    @Override
    public List<SourceTable> capture(List<SourceTable> tables, Consumer<String> notices) {
        tables.forEach(source::refuseTimeSeries);
        return tables;
    }

    @Override
    public Start start(List<SourceTable> tables) {
        var export = new MongoExport(source);
        return new Start(export, export.begin());
    }

    @Override
    public long end() {
        return source.hello().getTimestamp("operationTime").getValue() + 1;
    }

    @Override
    public Optional<String> whyLost(long position) {
        return source.use(() -> {
            try (MongoCursor<?> changes = source.database
                    .watch()
                    .startAtOperationTime(new BsonTimestamp(position))
                    .batchSize(1)
                    .maxAwaitTime(1, TimeUnit.MILLISECONDS)
                    .cursor()) {
                changes.tryNext();
                return Optional.empty();
            } catch (MongoServerException e) {
                if (e.getCode() != HISTORY_LOST) {
                    throw e;
                }
                return Optional.of(
                        "its oplog no longer reaches back to " + Instant.ofEpochSecond(position >>> Integer.SIZE));
            }
        });
    }

    @Override
    public ChangeStream stream(List<SourceTable> tables, long from) {
        return new EngineStream(source.address, new MongoDialect(withSetName(), tables, from), from);
    }

    /** Debezium insists on it. Alone, it would have the driver seek the members by their own names, which may not be reached from here. */
    private DatabaseAddress withSetName() {
        BsonDocument hello = source.hello();
        ClusterSettings cluster = source.client.getClusterDescription().getClusterSettings();
        if (cluster.getRequiredReplicaSetName() != null || !hello.containsKey("setName")) {
            return source.address;
        }
        DatabaseAddress named =
                source.address.with("replicaSet", hello.getString("setName").getValue());
        return cluster.getMode() == ClusterConnectionMode.SINGLE ? named.with("directConnection", "true") : named;
    }
}
