package dev.growler.server.types;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.StructValue;
import dev.growler.executor.result.TypeKind;
import dev.growler.server.wire.ByteSink;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Structs, maps, variants and lists of these as JSON. A value that JSON has no type for is a string with PostgreSQL's text. */
final class NestedJson {

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    /** The type of a part of a variant or a union, whose class tells all. */
    private static final DataType ANY = DataType.named("VARIANT");

    private NestedJson() {}

    static void write(Object value, DataType type, ByteSink out) {
        var text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(value, type, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.text(text.toString());
    }

    /** Reads a list, a map or a struct of this type, as {@link ClientValues} gives them. */
    static @Nullable Object read(String text, DataType type) {
        try (JsonParser json = JSON.createParser(text)) {
            json.nextToken();
            Object value = read(json, type);
            if (json.nextToken() != null) {
                throw mismatch(type);
            }
            return value;
        } catch (IOException e) {
            throw mismatch(type);
        }
    }

    private static void write(@Nullable Object value, DataType type, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (type.kind() == TypeKind.JSON) {
            json.writeRawValue((String) value);
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                write(element, part(type, 0), json);
            }
            json.writeEndArray();
        } else if (value instanceof StructValue struct) {
            json.writeStartObject();
            for (int i = 0; i < struct.names().size(); i++) {
                json.writeFieldName(struct.names().get(i));
                write(struct.values().get(i), part(type, i), json);
            }
            json.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(text(entry.getKey(), part(type, 0)));
                write(entry.getValue(), part(type, 1), json);
            }
            json.writeEndObject();
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            json.writeNumber(text(value, type));
        } else {
            json.writeString(text(value, type));
        }
    }

    private static DataType part(DataType type, int index) {
        return type.kind() == TypeKind.UNION || type.children().isEmpty()
                ? ANY
                : type.children().get(index).type();
    }

    private static String text(Object value, DataType type) {
        TypeKind kind = type.kind() == TypeKind.VARIANT || type.kind() == TypeKind.UNION
                ? Arrays.stream(TypeKind.values())
                        .filter(candidate -> candidate.valueClass().isInstance(value))
                        .findFirst()
                        .orElseThrow()
                : type.kind();
        return ValueWriter.of(new ColumnType(WireType.of(kind), false, Optional.of(type)), false)
                .text(value);
    }

    private static @Nullable Object read(JsonParser json, DataType type) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        } else if (type.kind() == TypeKind.LIST && token == JsonToken.START_ARRAY) {
            List<@Nullable Object> list = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                list.add(read(json, part(type, 0)));
            }
            return list;
        } else if (type.kind() == TypeKind.MAP && token == JsonToken.START_OBJECT) {
            Map<Object, @Nullable Object> map = new LinkedHashMap<>();
            while (json.nextToken() != JsonToken.END_OBJECT) {
                Object key = ClientValues.ofText(
                        new ColumnType(WireType.of(part(type, 0).kind()), false, Optional.of(part(type, 0))),
                        json.currentName());
                json.nextToken();
                if (map.containsKey(key)) {
                    throw mismatch(type);
                }
                map.put(key, read(json, part(type, 1)));
            }
            return map;
        } else if (type.kind() == TypeKind.STRUCT && token == JsonToken.START_OBJECT) {
            return readStruct(json, type);
        } else if (token == null || !token.isScalarValue() || WireType.of(type.kind()) == WireType.JSON) {
            throw mismatch(type);
        }
        return ClientValues.ofText(ColumnType.of(type), json.getText());
    }

    /** A field that the object lacks is NULL. */
    private static StructValue readStruct(JsonParser json, DataType type) throws IOException {
        List<String> names = type.children().stream().map(Column::name).toList();
        List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(names.size(), null));
        while (json.nextToken() != JsonToken.END_OBJECT) {
            int field = Names.fold(names).indexOf(Names.fold(json.currentName()));
            if (field < 0 || values.get(field) != null) {
                throw mismatch(type);
            }
            json.nextToken();
            values.set(field, read(json, part(type, field)));
        }
        return new StructValue(names, values);
    }

    private static GrowlerException mismatch(DataType type) {
        return new GrowlerException(SqlState.INVALID_TEXT, "The value is not JSON that can be read as " + type.name());
    }
}
