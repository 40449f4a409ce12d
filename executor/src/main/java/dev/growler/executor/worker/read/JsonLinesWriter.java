package dev.growler.executor.worker.read;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.growler.catalog.types.DuckRows;
import dev.growler.catalog.types.DuckText;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Hands Iceberg's rows to DuckDB as lines of JSON, in which every simple value is text for DuckDB to cast. */
final class JsonLinesWriter implements Closeable {
    private final JsonGenerator json;
    private final Schema schema;

    JsonLinesWriter(Path file, Schema schema) throws IOException {
        this.json =
                JsonUtil.factory().createGenerator(Files.newOutputStream(file)).setRootValueSeparator(null);
        this.schema = schema;
    }

    static Sql query(Path file, Schema schema) {
        return Sql.of(
                "SELECT ? FROM read_json([{filename: ?}], format = 'newline_delimited', hive_partitioning = false, columns = {?})",
                Sql.list(
                        schema.columns(),
                        column -> Sql.of(
                                "? AS ?",
                                DuckTypes.cast(Sql.name(column.name()), column.type()),
                                Sql.name(column.name()))),
                Sql.string(file.toString()),
                Sql.list(
                        schema.columns(),
                        column -> Sql.of(
                                "?: ?",
                                Sql.name(column.name()),
                                Sql.string(DuckRows.textual(column.type()).text()))));
    }

    void write(StructLike row) {
        try {
            write(schema.asStruct(), row);
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(Type type, @Nullable Object value) throws IOException {
        if (value == null
                || (type.isStructType() && type.asStructType().fields().isEmpty())) {
            json.writeNull();
        } else if (type.isStructType()) {
            json.writeStartObject();
            List<Types.NestedField> fields = type.asStructType().fields();
            for (int i = 0; i < fields.size(); i++) {
                json.writeFieldName(fields.get(i).name());
                write(fields.get(i).type(), ((StructLike) value).get(i, Object.class));
            }
            json.writeEndObject();
        } else if (type.isListType()) {
            json.writeStartArray();
            for (Object element : (Collection<?>) value) {
                write(type.asListType().elementType(), element);
            }
            json.writeEndArray();
        } else if (type.isMapType()) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json.writeFieldName(DuckText.of(type.asMapType().keyType(), entry.getKey()));
                write(type.asMapType().valueType(), entry.getValue());
            }
            json.writeEndObject();
        } else {
            json.writeString(DuckText.of(type, value));
        }
    }

    @Override
    public void close() throws IOException {
        json.close();
    }
}
