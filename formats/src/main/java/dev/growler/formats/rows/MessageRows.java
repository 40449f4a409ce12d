package dev.growler.formats.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.growler.common.EncodedText;
import dev.growler.formats.file.Compression;
import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.value.Labels;
import dev.growler.spi.topic.Topic;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;

/** Messages that are each one JSON object. Any other is a malformed row, so that none is passed over. */
public record MessageRows(FileReader.Messages slice, ReadOptions options) implements RowFile {
    @Override
    public SourceFile file() {
        return new SourceFile(Path.of(slice.name()), InputFormat.JSON, Compression.NONE);
    }

    @Override
    public List<String> declared() {
        return List.of();
    }

    @Override
    public void read(Predicate<Row> visitor) throws IOException {
        for (Topic.Message message : slice.messages()) {
            if (!rows(message).stream().allMatch(visitor)) {
                return;
            }
        }
    }

    private List<Row> rows(Topic.Message message) throws IOException {
        long offset = message.offset();
        if (message.value().isEmpty()) {
            return List.of(new Row.Malformed(offset, "", "it is a tombstone, which has no value"));
        }
        var bytes = new byte[message.value().get().remaining()];
        message.value().get().duplicate().get(bytes);
        EncodedText encoded = EncodedText.of(
                new ByteArrayInputStream(bytes), options.encoding().orElse(UTF_8));
        String text;
        try {
            ByteBuffer content = ByteBuffer.wrap(encoded.bytes().readNBytes(bytes.length));
            text = encoded.charset().newDecoder().decode(content).toString();
        } catch (CharacterCodingException e) {
            return List.of(new Row.Malformed(
                    offset,
                    Base64.getEncoder().encodeToString(bytes),
                    "it is not %s, and is shown in Base64. Give encoding if the topic has another"
                            .formatted(encoded.charset())));
        }
        JsonRows.Source source = () -> JsonValues.FACTORY.createParser(Labels.strip(text));
        try (JsonParser parser = source.open();
                var values =
                        new JsonRows(source, options.envelope(), options.nulls().orElse(List.of()), at -> offset)) {
            var rows = new ArrayList<Row>(1);
            return parser.nextToken() == JsonToken.START_OBJECT
                            && values.read(parser, rows::add)
                            && parser.nextToken() == null
                    ? rows
                    : List.of(new Row.Malformed(offset, text, "it is not one JSON object"));
        } catch (JsonProcessingException e) {
            return List.of(new Row.Malformed(offset, text, JsonFile.reason(e)));
        }
    }
}
