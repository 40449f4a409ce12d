package io.debezium.connector.mongodb;

import dev.growler.addons.databases.StandIn;
import dev.growler.addons.databases.mongo.BsonText;
import org.bson.BsonDocument;
import org.bson.json.JsonWriterSettings;

/** Stands in for Debezium's class of this name, which has no setting not to write JSON. See {@link BsonText}. */
final class JsonSerialization implements StandIn {
    public static final JsonWriterSettings COMPACT_JSON_SETTINGS =
            JsonWriterSettings.builder().build();

    public String getDocumentId(BsonDocument key) {
        return BsonText.of(key);
    }

    public String getDocumentValue(BsonDocument document) {
        return BsonText.of(document);
    }
}
