package dev.growler.tests.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.formats.source.FileReader;
import dev.growler.ingest.load.TopicReader;
import dev.growler.spi.topic.Topic;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The messages of a topic are decoded as files are. */
class MessageEncodingTest extends Inputs {
    @Test
    void aMarkOrTheOptionNamesTheEncoding() {
        assertThat(message(UTF_16).rows()).containsExactly("é");
        assertThat(message(ISO_8859_1).problems()).singleElement().asString().contains("not UTF-8", "encoding");
        options.put("encoding", "latin1");
        assertThat(message(ISO_8859_1).rows()).containsExactly("é");
    }

    private Reading message(Charset charset) {
        var message = new Topic.Message(0, Optional.of(ByteBuffer.wrap("{\"a\": \"é\"}".getBytes(charset))));
        var slice = new TopicReader.Slice(
                "t/0",
                new Topic.Partition(0, "t", "t", 0, 1, (identity, cursor) -> Optional.empty()),
                List.of(message),
                Topic.Cursor.at(1));
        return with(
                true,
                reader -> fetch(reader.read(
                        List.of(new FileReader.Messages(slice.name(), slice.messages())), request(List.of()))));
    }
}
