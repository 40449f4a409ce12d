package dev.growler.executor.input.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.growler.common.topic.Topic;
import dev.growler.executor.input.file.Compression;
import dev.growler.executor.input.file.Format;
import dev.growler.executor.input.file.SourceFile;
import dev.growler.executor.input.value.Labels;
import dev.growler.executor.input.value.Value;
import dev.growler.planner.load.TopicReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;

/** Messages that are each one JSON object. Any other is a malformed row, so that none is passed over. */
public record MessageRows(TopicReader.Slice slice, List<String> nulls) implements RowFile {
    @Override
    public SourceFile file() {
        return new SourceFile(Path.of(slice.name()), Format.JSON, Compression.NONE);
    }

    @Override
    public List<String> declared() {
        return List.of();
    }

    @Override
    public void read(Predicate<Row> visitor) throws IOException {
        for (Topic.Message message : slice.messages()) {
            if (!visitor.test(row(message))) {
                return;
            }
        }
    }

    private Row row(Topic.Message message) throws IOException {
        long offset = message.offset();
        if (message.value().isEmpty()) {
            return new Row.Malformed(offset, "", "it is a tombstone, which has no value");
        }
        ByteBuffer bytes = message.value().get();
        String text;
        try {
            text = UTF_8.newDecoder().decode(bytes.duplicate()).toString();
        } catch (CharacterCodingException e) {
            var all = new byte[bytes.remaining()];
            bytes.duplicate().get(all);
            return new Row.Malformed(
                    offset, Base64.getEncoder().encodeToString(all), "it is not UTF-8, and is shown in Base64");
        }
        try (JsonParser parser = JsonValues.FACTORY.createParser(Labels.strip(text))) {
            return parser.nextToken() != null
                            && new JsonValues(parser, nulls).next() instanceof Value.Fields fields
                            && parser.nextToken() == null
                    ? new Row.Good(offset, fields)
                    : new Row.Malformed(offset, text, "it is not one JSON object");
        } catch (JsonProcessingException e) {
            return new Row.Malformed(offset, text, JsonFile.reason(e));
        }
    }
}
