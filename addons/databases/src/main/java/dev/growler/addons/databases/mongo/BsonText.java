package dev.growler.addons.databases.mongo;

import dev.growler.addons.databases.ConnectorDialect;
import java.util.Base64;
import org.bson.BsonDocument;
import org.bson.ByteBuf;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;

/**
 * A document's own bytes in base64, on its way through Debezium. In JSON, a field that is named $date could not be told
 * from a date.
 */
public final class BsonText {
    private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();

    private BsonText() {}

    public static String of(BsonDocument document) {
        ByteBuf buffer = new RawBsonDocument(document, CODEC).getByteBuffer();
        var bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    static BsonDocument parse(String text) {
        if (text.startsWith("{")) {
            throw ConnectorDialect.missingStandIn();
        }
        return new RawBsonDocument(Base64.getDecoder().decode(text)).decode(CODEC);
    }
}
