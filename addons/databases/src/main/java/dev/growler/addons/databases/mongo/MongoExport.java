package dev.growler.addons.databases.mongo;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceTable;
import java.util.Optional;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;

/**
 * Collections' documents, each as it is at some time after the export began. A snapshot would last only minutes, and none
 * is needed: a change that is applied twice does no harm.
 */
final class MongoExport implements Export {
    private static final JsonWriterSettings EXACT =
            JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

    private final MongoSource source;
    /** Its reads see all that the server had when it began. */
    private final ClientSession session;

    MongoExport(MongoSource source) {
        this.source = source;
        this.session = source.use(source.client::startSession);
    }

    /** The position after all that the documents are sure to show. */
    long begin() {
        source.use(() -> source.database.runCommand(session, new BsonDocument("ping", new BsonInt32(1))));
        return requireNonNull(session.getOperationTime()).getValue() + 1;
    }

    @Override
    public Optional<String> greatest(SourceTable table, String cursor) {
        source.refuseTimeSeries(table);
        return source.use(() -> Optional.ofNullable(source.collection(table)
                        .find(
                                session,
                                Filters.and(
                                        Filters.ne(cursor, null),
                                        Filters.not(Filters.gt(cursor, new BsonDateTime(System.currentTimeMillis())))))
                        .sort(Sorts.descending(cursor))
                        .projection(new BsonDocument("value", new BsonString("$" + cursor)))
                        .first()))
                .map(found -> new BsonDocument("value", found.get("value")).toJson(EXACT));
    }

    /** In the order of their ids, a document that is deleted and inserted meanwhile is not read twice. A cursor of another type is never less. */
    @Override
    public SourceTable read(SourceTable table, Optional<Since> since, RowSpool rows) {
        var documents = new Documents(table);
        return source.use(() -> {
            try (MongoCursor<BsonDocument> found = since.map(start -> source.collection(table)
                            .find(
                                    session,
                                    Filters.not(Filters.lt(
                                            start.cursor(),
                                            BsonDocument.parse(start.value()).get("value")))))
                    .orElseGet(() -> source.collection(table).find(session).sort(Sorts.ascending(Documents.ID)))
                    .cursor()) {
                found.forEachRemaining(document -> rows.add(documents.row(document)));
                return documents.table();
            }
        });
    }

    @Override
    public void close() {
        session.close();
    }
}
