package dev.growler.server.copy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.StandardInput;
import dev.growler.common.Words;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.TypeKind;
import dev.growler.server.types.CastText;
import dev.growler.server.types.ClientValues;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.ByteSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a COPY from the client into a file of JSON lines, with each value in the text that DuckDB casts exactly. */
public record CopiedRows(CopyFormat format, List<WireColumn> columns) {
    private static final JsonFactory JSON = new JsonFactory();

    /** More than the bytes that a character can take in JSON. */
    private static final int GROWTH = 8;

    /** Writes the file, and gives the statement that inserts its rows, as standard input, into the table. */
    public Sql receive(CopyInput in, long mostRowBytes, Path file, Sql table) {
        var reader = new CopyReader(format, columns, in, mostRowBytes);
        long number = 1;
        long longest = 0;
        try (JsonGenerator json = JSON.createGenerator(Files.newOutputStream(file))) {
            json.setRootValueSeparator(new SerializedString("\n"));
            if (format.isBinary()) {
                reader.readSignature();
            } else if (format.header() != CopyFormat.Header.FALSE) {
                reader.next(format.header() == CopyFormat.Header.MATCH ? columns.size() : Short.MAX_VALUE)
                        .ifPresent(this::checkHeader);
                number++;
            }
            for (var row = reader.next(columns.size()); row.isPresent(); number++, row = reader.next(columns.size())) {
                longest = Math.max(longest, write(row.get(), json));
            }
        } catch (GrowlerException e) {
            throw e.state() == SqlState.CANCELLED
                    ? e
                    : new GrowlerException(e.state(), "COPY, line %d: %s".formatted(number, e.getMessage()), e);
        } catch (IOException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR, "Cannot keep the rows of the COPY in a temporary file: " + e.getMessage(), e);
        }
        return insert(table, longest);
    }

    private void checkHeader(List<byte @Nullable []> header) {
        List<String> names = columns.stream().map(WireColumn::name).toList();
        if (format.header() == CopyFormat.Header.MATCH
                && !Names.fold(names)
                        .equals(header.stream()
                                .map(name -> name == null ? "" : Names.fold(ByteSource.utf8(name)))
                                .toList())) {
            throw new GrowlerException(SqlState.INVALID_COPY_DATA, "The header is not " + String.join(", ", names));
        }
    }

    /** Gives the length of its texts. */
    private long write(List<byte @Nullable []> fields, JsonGenerator json) throws IOException {
        if (fields.size() != columns.size()) {
            throw new GrowlerException(
                    SqlState.INVALID_COPY_DATA,
                    fields.size() > columns.size()
                            ? "There are more fields than the " + Words.count(columns.size(), "column")
                            : "There is no field for column "
                                    + columns.get(fields.size()).name());
        }
        long length = 0;
        json.writeStartArray();
        for (int i = 0; i < fields.size(); i++) {
            byte[] field = fields.get(i);
            String text = field == null ? null : text(field, columns.get(i));
            json.writeString(text);
            length += 1 + (text == null ? 0 : text.length());
        }
        json.writeEndArray();
        return length;
    }

    private @Nullable String text(byte[] field, WireColumn column) {
        try {
            return CastText.of(ClientValues.of(column.type(), format.isBinary(), field));
        } catch (GrowlerException e) {
            throw new GrowlerException(e.state(), "column %s: %s".formatted(column.name(), e.getMessage()), e);
        }
    }

    private Sql insert(Sql table, long longest) {
        List<Sql> values = IntStream.range(0, columns.size())
                .mapToObj(i -> {
                    Sql text = Sql.of("fields[?]", Sql.number(i + 1));
                    DataType type = columns.get(i).type().ours().orElseThrow();
                    return Sql.of(
                            "CAST(? AS ?)",
                            type.kind() == TypeKind.VARIANT ? Sql.of("CAST(? AS JSON)", text) : text,
                            Sql.printed(type.name()));
                })
                .toList();
        return Sql.of(
                "INSERT INTO ? (?) SELECT ? FROM read_json(?, format = 'newline_delimited', records = false, columns = {fields: 'VARCHAR[]'}, maximum_object_size = ?)",
                table,
                Sql.list(columns, column -> Sql.name(column.name())),
                Sql.list(values),
                Sql.string(StandardInput.PATH),
                Sql.number(Math.max(1 << 24, longest * GROWTH)));
    }
}
