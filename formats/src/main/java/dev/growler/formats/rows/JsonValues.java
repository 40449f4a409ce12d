package dev.growler.formats.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.growler.common.Names;
import dev.growler.formats.value.Limits;
import dev.growler.formats.value.RawValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Builds one value from JSON's tokens. It keeps numbers as they were written, which a tree of Jackson's would not. */
public final class JsonValues {
    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.ROW_CHARS)
                    .build())
            .build();

    private final JsonParser parser;
    private final List<String> nulls;
    private final List<String> unwrapped;
    private final List<JsonPointer> skipped = new ArrayList<>();
    private long chars;
    private int count;

    /** @param unwrapped the keys that lead to a list which is skipped, and given as an empty one */
    JsonValues(JsonParser parser, List<String> nulls, List<String> unwrapped) {
        this.unwrapped = unwrapped;
        this.parser = parser;
        this.nulls = nulls;
    }

    /** What a text holds as JSON, which is how a cell has a list or a struct. If it is not JSON, the text itself. */
    public static RawValue embedded(RawValue.Scalar text) {
        try (JsonParser parser = FACTORY.createParser(text.bare())) {
            RawValue value = parser.nextToken() == null
                    ? RawValue.Absent.NULL
                    : new JsonValues(parser, List.of(), List.of()).next();
            return parser.nextToken() == null ? value : text;
        } catch (IOException e) {
            return text;
        }
    }

    /** The value that starts at the current token. */
    RawValue next() throws IOException {
        return value(0, !unwrapped.isEmpty());
    }

    /** The places of the lists that were skipped. */
    List<JsonPointer> skipped() {
        return skipped;
    }

    /** The place in the whole text of the list that starts at the current token. */
    static JsonPointer placeOf(JsonParser parser) {
        return parser.getParsingContext().getParent().pathAsPointer(true);
    }

    /** @param isOnPath whether the keys above the value are the first of those that are unwrapped */
    private RawValue value(int depth, boolean isOnPath) throws IOException {
        JsonToken token = parser.currentToken();
        chars += parser.getTextLength() + 1;
        if (chars > Limits.ROW_CHARS) {
            throw new StreamConstraintsException(Limits.ROW_TOO_LONG, parser.currentLocation());
        } else if (++count > Limits.ROW_VALUES) {
            throw new StreamConstraintsException(
                    "a row has more than the limit of a million values", parser.currentLocation());
        } else if (token.isStructStart() && depth >= Limits.DEPTH) {
            throw new StreamConstraintsException(
                    "it is nested deeper than the limit of " + Limits.DEPTH + " levels", parser.currentLocation());
        }
        return switch (token) {
            case START_OBJECT -> fields(depth, isOnPath && depth < unwrapped.size());
            case START_ARRAY -> isOnPath && depth == unwrapped.size() ? skip() : items(depth);
            case VALUE_NULL -> RawValue.Absent.NULL;
            case VALUE_STRING -> {
                String string = parser.getText();
                yield nulls.contains(string) ? RawValue.Absent.NULL : new RawValue.Scalar(RawValue.Kind.STRING, string);
            }
            default -> new RawValue.Scalar(RawValue.Kind.LITERAL, parser.getText());
        };
    }

    private RawValue fields(int depth, boolean isOnPath) throws IOException {
        var names = new ArrayList<String>();
        var values = new ArrayList<RawValue>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            names.add(name);
            chars += name.length();
            parser.nextToken();
            values.add(value(depth + 1, isOnPath && Names.match(name, unwrapped.get(depth))));
        }
        return new RawValue.Fields(names, values);
    }

    private RawValue skip() throws IOException {
        skipped.add(placeOf(parser));
        parser.skipChildren();
        return new RawValue.Items(List.of());
    }

    private RawValue items(int depth) throws IOException {
        var items = new ArrayList<RawValue>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(depth + 1, false));
        }
        return new RawValue.Items(items);
    }
}
