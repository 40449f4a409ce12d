package dev.growler.addons.databases.mongo;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;

/** Makes rows of one collection's documents, and finds its columns in them as they come. */
final class Documents {
    static final String ID = "_id";
    /** The id as JSON, in which 1 and "1" differ. */
    static final SourceColumn KEY = new SourceColumn("", ID, SourceColumn.TEXT);

    private static final JsonWriterSettings JSON =
            JsonWriterSettings.builder().outputMode(JsonMode.RELAXED).build();
    private static final String WRAPPER = "{\"v\": ";

    private final Map<String, Integer> indexes = new HashMap<>();
    /** The columns of whole numbers that may hold one which no DOUBLE can. */
    private final Set<String> large = new HashSet<>();

    private SourceTable table;

    Documents(SourceTable table) {
        this.table = table;
        table.columns().forEach(column -> indexes.put(column.name(), indexes.size()));
    }

    static SourceTable table(String database, String collection, String version) {
        return new SourceTable(
                database,
                collection,
                version,
                SourceTable.Shape.DOCUMENTS,
                List.of(KEY, new SourceColumn("data", "document", SourceColumn.TEXT)),
                List.of(0));
    }

    static String json(BsonValue value) {
        String wrapped = new BsonDocument("v", value).toJson(JSON);
        return wrapped.substring(WRAPPER.length(), wrapped.length() - 1);
    }

    /** With the columns that its documents have had so far. */
    SourceTable table() {
        return table;
    }

    /** A value's text is the same whichever type its column ends up with. */
    List<@Nullable String> row(BsonDocument document) {
        var row = new ArrayList<@Nullable String>(
                Collections.nCopies(table.columns().size(), null));
        // Only a view's documents may lack an id.
        row.set(0, json(document.get(ID, document)));
        if (table.shape() == SourceTable.Shape.DOCUMENTS) {
            row.set(1, document.toJson(JSON));
            return row;
        }
        document.forEach((field, value) -> {
            if (!value.isNull()) {
                int index = fit(field, value);
                if (index == row.size()) {
                    row.add(null);
                }
                row.set(index, text(value));
            }
        });
        return row;
    }

    private int fit(String field, BsonValue value) {
        if (field.isEmpty()) {
            throw new GrowlerException(
                    SqlState.INVALID_NAME,
                    "Cannot sync %s: a field of it has no name. With normalize = false it is one JSON column"
                            .formatted(table.fullName()));
        }
        if (value.isInt64() && Math.abs((double) value.asInt64().getValue()) >= 0x1p53) {
            large.add(field);
        }
        int index = indexes.computeIfAbsent(field, name -> table.columns().size());
        String type = type(value);
        if (index == table.columns().size()) {
            put(index, new SourceColumn(field, Names.fold(value.getBsonType().name()), type));
        } else if (!type.equals(table.columns().get(index).type())) {
            String known = table.columns().get(index).type();
            String wider = Set.of(known, type).equals(Set.of("BIGINT", "DOUBLE")) && !large.contains(field)
                    ? "DOUBLE"
                    : SourceColumn.TEXT;
            if (!wider.equals(known)) {
                put(index, new SourceColumn(field, "mixed", wider));
            }
        }
        return index;
    }

    private void put(int index, SourceColumn column) {
        var fields = new ArrayList<>(table.columns());
        if (index == fields.size()) {
            fields.add(column);
        }
        fields.set(index, column);
        table = table.withFields(fields.subList(1, fields.size()));
    }

    private static String type(BsonValue value) {
        return switch (value.getBsonType()) {
            case BOOLEAN -> "BOOLEAN";
            case INT32, INT64 -> "BIGINT";
            case DOUBLE -> "DOUBLE";
            case DATE_TIME -> isOrdinary(value) ? SourceColumn.INSTANT : SourceColumn.TEXT;
            default -> SourceColumn.TEXT;
        };
    }

    private static String text(BsonValue value) {
        return switch (value.getBsonType()) {
            case STRING -> value.asString().getValue();
            case OBJECT_ID -> value.asObjectId().getValue().toHexString();
            case DOUBLE -> String.valueOf(value.asDouble().getValue());
            case DECIMAL128 -> value.asDecimal128().getValue().toString();
            case DATE_TIME ->
                Instant.ofEpochMilli(value.asDateTime().getValue()).toString();
            case BINARY ->
                value.asBinary().getType() == BsonBinarySubType.UUID_STANDARD.getValue()
                                && value.asBinary().getData().length == 16
                        ? value.asBinary().asUuid().toString()
                        : json(value);
            default -> json(value);
        };
    }

    /** Whether its year has four digits. */
    private static boolean isOrdinary(BsonValue date) {
        return Character.isDigit(text(date).charAt(0));
    }
}
