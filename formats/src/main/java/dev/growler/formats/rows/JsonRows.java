package dev.growler.formats.rows;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import dev.growler.common.Names;
import dev.growler.formats.source.Envelope;
import dev.growler.formats.value.RawValue;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of the values in a JSON text. An envelope with a list gives a row for each element, which is the envelope
 * with that element in the list's place. The list may be of any length: one parser skips it to read the fields behind
 * it, and a second one follows to read the elements.
 */
final class JsonRows implements Closeable {
    /** Starts another parser at the beginning of the text. */
    interface Source {
        JsonParser open() throws IOException;
    }

    private static final String NO_OBJECT = "it is not a JSON object";

    private final Source source;
    private final Envelope envelope;
    private final List<String> nulls;
    private final ToLongFunction<JsonParser> lines;
    private @Nullable JsonParser follower;

    /** @param lines gives the line of a row that starts at a parser's current token */
    JsonRows(Source source, Envelope envelope, List<String> nulls, ToLongFunction<JsonParser> lines) {
        this.source = source;
        this.envelope = envelope;
        this.nulls = nulls;
        this.lines = lines;
    }

    /** Gives the visitor the rows of the value at the parser's current token, and returns whether it wants more. */
    boolean read(JsonParser parser, Predicate<Row> visitor) throws IOException {
        long line = lines.applyAsLong(parser);
        var values = new JsonValues(parser, nulls, envelope.path());
        RawValue value = values.next();
        if (!(value instanceof RawValue.Fields row)) {
            return visitor.test(new Row.Malformed(line, value.json(), NO_OBJECT));
        } else if (values.skipped().size() > 1) {
            String reason = "it has more than one list " + String.join(".", envelope.path());
            return visitor.test(new Row.Malformed(line, value.json(), reason));
        } else if (values.skipped().isEmpty() || !holdsList(row, 0)) {
            return visitor.test(new Row.Good(line, row));
        }
        RawValue.Fields shared = trimmed(row, 0);
        JsonParser elements = follow(values.skipped().get(0));
        while (elements.nextToken() != JsonToken.END_ARRAY) {
            long start = lines.applyAsLong(elements);
            RawValue element = new JsonValues(elements, nulls, List.of()).next();
            if (!visitor.test(
                    element instanceof RawValue.Fields
                            ? new Row.Good(start, with(element, shared, 0))
                            : new Row.Malformed(start, element.json(), NO_OBJECT))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        if (follower != null) {
            follower.close();
        }
    }

    private JsonParser follow(JsonPointer list) throws IOException {
        if (follower == null) {
            follower = source.open();
        }
        for (JsonToken token = follower.nextToken(); token != null; token = follower.nextToken()) {
            if (token == JsonToken.START_ARRAY && JsonValues.placeOf(follower).equals(list)) {
                return follower;
            }
        }
        throw new IOException("it changed while it was read");
    }

    private boolean holdsList(RawValue value, int depth) {
        if (depth == envelope.path().size()) {
            return value instanceof RawValue.Items;
        }
        return value instanceof RawValue.Fields object
                && step(object, depth) >= 0
                && holdsList(object.values().get(step(object, depth)), depth + 1);
    }

    /** The envelope without the objects and lists that no expression can use. */
    private RawValue.Fields trimmed(RawValue.Fields object, int depth) {
        var names = new ArrayList<String>();
        var values = new ArrayList<RawValue>();
        int step = step(object, depth);
        for (int i = 0; i < object.names().size(); i++) {
            String name = object.names().get(i);
            RawValue value = object.values().get(i);
            boolean isNested = value instanceof RawValue.Fields || value instanceof RawValue.Items;
            if (i == step || !isNested || envelope.mentioned().contains(Names.fold(name))) {
                names.add(name);
                values.add(i == step && value instanceof RawValue.Fields inner ? trimmed(inner, depth + 1) : value);
            }
        }
        return new RawValue.Fields(names, values);
    }

    private RawValue.Fields with(RawValue element, RawValue.Fields object, int depth) {
        var values = new ArrayList<>(object.values());
        int step = step(object, depth);
        values.set(step, values.get(step) instanceof RawValue.Fields inner ? with(element, inner, depth + 1) : element);
        return new RawValue.Fields(object.names(), values);
    }

    /** The position of the key that leads on to the list, or -1. One in the option's own case comes first. */
    private int step(RawValue.Fields object, int depth) {
        String key = envelope.path().get(depth);
        int exact = object.names().indexOf(key);
        return exact >= 0
                ? exact
                : IntStream.range(0, object.names().size())
                        .filter(i -> Names.match(object.names().get(i), key))
                        .findFirst()
                        .orElse(-1);
    }
}
