package dev.growler.formats.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.file.Text;
import dev.growler.formats.source.Envelope;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Limits;
import dev.growler.formats.value.Notices;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A file of JSON objects. */
public record JsonFile(Text text, Framing framing, List<String> nulls, Envelope envelope) implements RowFile {
    /** Only between lines can reading go on after broken JSON. */
    public enum Framing {
        LINES,
        ARRAY,
        SEQUENCE
    }

    private static final int GLANCE = 1 << 12;
    private static final Pattern ASIDES =
            Pattern.compile(" \\(code [^)]*\\)|( \\((for|start marker|consider) |: enable `).*", Pattern.DOTALL);

    public static JsonFile of(Text text, ReadOptions options, Notices notices) throws IOException {
        return new JsonFile(
                text,
                framing(text, options.envelope(), notices),
                options.nulls().orElse(List.of()),
                options.envelope());
    }

    /** The first value tells, as the extension often does not. */
    private static Framing framing(Text text, Envelope envelope, Notices notices) throws IOException {
        try (JsonParser parser = JsonValues.FACTORY.createParser(text.open())) {
            JsonToken first = parser.nextToken();
            int line = parser.currentTokenLocation().getLineNr();
            if (first == null) {
                notices.add("empty", text.file().path() + " is empty");
            } else if (first == JsonToken.START_ARRAY) {
                return Framing.ARRAY;
            }
            for (int i = 0;
                    i < GLANCE
                            && !parser.getParsingContext().inRoot()
                            && parser.getParsingContext().getNestingDepth() <= Limits.DEPTH;
                    i++) {
                parser.nextToken();
            }
            // A document with a long list of rows may have no line break, and be longer than any line can be.
            boolean isDocument = !envelope.path().isEmpty()
                    && !parser.getParsingContext().inRoot()
                    && text.file().format() != InputFormat.JSON_LINES;
            return parser.currentTokenLocation().getLineNr() == line && !isDocument ? Framing.LINES : Framing.SEQUENCE;
        } catch (JsonProcessingException e) {
            return text.file().format() == InputFormat.JSON_LINES ? Framing.LINES : Framing.SEQUENCE;
        }
    }

    @Override
    public SourceFile file() {
        return text.file();
    }

    @Override
    public List<String> declared() {
        return List.of();
    }

    @Override
    public void read(Predicate<Row> visitor) throws IOException {
        if (framing == Framing.LINES) {
            readLines(visitor);
        } else {
            readWhole(visitor);
        }
    }

    private void readLines(Predicate<Row> visitor) throws IOException {
        try (BufferedReader reader = text.openLines()) {
            long number = 1;
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                if (!rowsOf(line, number++).stream().allMatch(visitor)) {
                    return;
                }
            }
        }
    }

    private List<Row> rowsOf(String line, long number) throws IOException {
        JsonRows.Source source = () -> JsonValues.FACTORY.createParser(Labels.strip(line));
        try (JsonParser parser = source.open();
                var values = new JsonRows(source, envelope, nulls, at -> number)) {
            var rows = new ArrayList<Row>(1);
            while (parser.nextToken() != null) {
                values.read(parser, rows::add);
            }
            return rows;
        } catch (StreamConstraintsException e) {
            throw file().refusal(number, reason(e));
        } catch (JsonProcessingException e) {
            return List.of(new Row.Malformed(number, line, reason(e)));
        }
    }

    private void readWhole(Predicate<Row> visitor) throws IOException {
        JsonRows.Source source = () -> JsonValues.FACTORY.createParser(text.open());
        try (JsonParser parser = source.open();
                var values = new JsonRows(
                        source, envelope, nulls, at -> at.currentTokenLocation().getLineNr())) {
            try {
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    boolean bracket = token == JsonToken.END_ARRAY
                            || (token == JsonToken.START_ARRAY
                                    && parser.getParsingContext().getParent().inRoot());
                    if (!bracket && !values.read(parser, visitor)) {
                        return;
                    }
                }
            } catch (JsonProcessingException e) {
                JsonLocation place = requireNonNullElse(e.getLocation(), parser.currentLocation());
                throw file().refusal(place.getLineNr(), reason(e) + ", at character " + place.getColumnNr());
            }
        }
    }

    /** What is wrong with the text, without the parser's remarks about its own classes and settings. */
    static String reason(JsonProcessingException failure) {
        String detail = failure.getOriginalMessage();
        if (failure instanceof StreamConstraintsException) {
            return detail.replaceFirst(", from `.*", ")");
        } else if (detail.startsWith("Unexpected end-of-input")) {
            return "it is not valid JSON: it ends in the middle of a value";
        }
        return "it is not valid JSON: " + ASIDES.matcher(detail).replaceAll("");
    }
}
