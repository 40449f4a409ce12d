package dev.growler.addons.databases.mongo;

import static java.util.Objects.requireNonNull;

import dev.growler.addons.databases.ChangeRecord;
import dev.growler.addons.databases.ConnectorDialect;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceTable;
import io.debezium.connector.mongodb.MongoDbConnector;
import io.debezium.connector.mongodb.ResumeTokens;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;

/** Debezium's connector for MongoDB. */
final class MongoDialect implements ConnectorDialect {
    /**
     * Debezium passes over a rename, so that comes as a delete without an id. What an update has set is left out, as with
     * the document it could make the event too large.
     */
    private static final String PIPELINE = """
            [{"$unset": "updateDescription"},
             {"$set": {
                "operationType": {"$cond": [{"$eq": ["$operationType", "rename"]}, "delete", "$operationType"]},
                "documentKey": {"$ifNull": ["$documentKey", {"$literal": {}}]}}}]""";

    private final DatabaseAddress address;
    private final Map<String, Documents> collections;
    private long position;
    private boolean hasChanges;

    MongoDialect(DatabaseAddress address, List<SourceTable> tables, long from) {
        this.address = address;
        this.collections = tables.stream().collect(Collectors.toMap(SourceTable::name, Documents::new));
        this.position = from;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of(
                "connector.class",
                MongoDbConnector.class.getName(),
                "mongodb.connection.string",
                address.withSecrets(),
                "capture.scope",
                "database",
                "capture.target",
                address.name(),
                "collection.include.list",
                ChangeRecord.patterns(
                        collections.values().stream().map(Documents::table).toList()),
                "cursor.pipeline",
                PIPELINE,
                "cursor.pipeline.order",
                "user_first",
                "snapshot.mode",
                "no_data",
                "cursor.max.await.time.ms",
                "200",
                // It has been checked, and the connector's own check needs a resume token.
                "internal.log.position.check.enable",
                "false");
    }

    @Override
    public String offset(long from) {
        var time = new BsonTimestamp(from);
        return "{\"sec\": %d, \"ord\": %d}".formatted(time.getTime(), time.getInc());
    }

    /** The changes of a transaction share a time. A heartbeat without a time comes only once the server has sent all that it has looked at. */
    @Override
    public void translate(SourceRecord record, Consumer<ChangeStream.Event> events) {
        if (!(record.sourceOffset().get("resume_token") instanceof String token)) {
            return;
        }
        long time = ResumeTokens.getTimestamp(ResumeTokens.fromBase64(token)).getValue();
        Optional<ChangeRecord> change =
                ChangeRecord.of(record).filter(envelope -> !envelope.text("op").isEmpty());
        boolean isIdle = change.isEmpty()
                && ((Number) requireNonNull(record.sourceOffset().get("sec"))).longValue() <= 0;
        long next = isIdle && (time > position || hasChanges) ? time + 1 : time;
        if (next > position) {
            events.accept(new ChangeStream.Boundary(position, next));
            position = next;
        }
        hasChanges = !isIdle;
        change.ifPresent(envelope -> Optional.ofNullable(collections.get(envelope.source("collection")))
                .flatMap(documents -> change(record, envelope, documents))
                .ifPresent(events));
    }

    /** An update comes with the document as it is now. If it has none, a delete follows. */
    private static Optional<ChangeStream.Event> change(
            SourceRecord record, ChangeRecord envelope, Documents documents) {
        SourceTable known = documents.table();
        if (envelope.operation() == ChangeStream.Operation.DELETE) {
            BsonValue id =
                    BsonText.parse(((Struct) record.key()).getString("id")).get(Documents.ID);
            if (id == null) {
                return Optional.of(new ChangeStream.Upheaval(known));
            }
            return Optional.of(new ChangeStream.Change(
                    known,
                    envelope.operation(),
                    Collections.singletonList(Documents.json(id)),
                    List.of(),
                    new BitSet(),
                    envelope.time()));
        }
        return Optional.of(envelope.text("after"))
                .filter(text -> !text.isEmpty())
                .map(BsonText::parse)
                .map(documents::row)
                .map(row -> documents.table().onlyAddsTo(known)
                        ? new ChangeStream.Change(
                                documents.table(), envelope.operation(), List.of(), row, new BitSet(), envelope.time())
                        : new ChangeStream.Upheaval(known));
    }
}
