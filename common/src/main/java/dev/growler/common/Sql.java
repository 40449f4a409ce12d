package dev.growler.common;

import com.google.errorprone.annotations.CompileTimeConstant;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A piece of SQL for DuckDB. Text gets in only as a constant template, a quoted name or string, or a span of the
 * user's own statement. Each piece remembers where its parts came from, so that errors can point at the user's text.
 */
public final class Sql implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final Sql EMPTY = of("");
    public static final Sql NULL = of("NULL");
    public static final Sql TRUE = of("true");
    public static final Sql FALSE = of("false");

    /** The place in the user's text that a place in generated SQL stands for, and what was being computed there. */
    public record Culprit(int offset, Optional<String> subject) {}

    /** A range that is a copy of the user's text or, if it has a subject, was made on behalf of it. */
    private record Origin(
            int start, int end, int offset, @Nullable String subject) implements Serializable {
        /** Its part from an index on, at a new place. */
        Origin piece(int from, int newStart, int newEnd) {
            return new Origin(newStart, newEnd, subject == null ? offset + from - start : offset, subject);
        }
    }

    private final String text;
    /** Inner ranges come before the ranges that enclose them. */
    private final List<Origin> origins;

    private Sql(String text, List<Origin> origins) {
        this.text = text;
        this.origins = origins;
    }

    /** Fills each {@code ?} of the template with the next part. */
    public static Sql of(@CompileTimeConstant String template, Sql... parts) {
        var builder = new Builder();
        int from = 0;
        for (Sql part : parts) {
            int hole = template.indexOf('?', from);
            if (hole < 0) {
                throw new IllegalArgumentException("Too many parts for " + template);
            }
            builder.text.append(template, from, hole);
            builder.add(part);
            from = hole + 1;
        }
        if (template.indexOf('?', from) >= 0) {
            throw new IllegalArgumentException("Too few parts for " + template);
        }
        builder.text.append(template, from, template.length());
        return builder.build();
    }

    /** SQL that the user wrote, starting at this offset of their text. */
    public static Sql user(String text, int offset) {
        return new Sql(text, List.of(new Origin(0, text.length(), offset, null)));
    }

    /** SQL that DuckDB itself has printed, such as a type. */
    public static Sql printed(String text) {
        return new Sql(text, List.of());
    }

    public static Sql name(String name) {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw new GrowlerException(SqlState.INVALID_NAME, "A name cannot be empty or hold a NUL character");
        }
        return new Sql('"' + name.replace("\"", "\"\"") + '"', List.of());
    }

    public static Sql name(List<String> parts) {
        return join(".", parts.stream().map(Sql::name).toList());
    }

    public static Sql string(@Nullable String value) {
        if (value == null) {
            return of("CAST(NULL AS VARCHAR)");
        }
        String quoted = "'" + value.replace("'", "''") + "'";
        // DuckDB's parser stops at a NUL.
        return new Sql(
                value.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")", List.of());
    }

    public static Sql number(long value) {
        return new Sql(value < 0 ? "(" + value + ")" : Long.toString(value), List.of());
    }

    public static Sql bool(boolean value) {
        return value ? TRUE : FALSE;
    }

    public static Sql join(@CompileTimeConstant String separator, Iterable<Sql> parts) {
        var builder = new Builder();
        String next = "";
        for (Sql part : parts) {
            builder.text.append(next);
            builder.add(part);
            next = separator;
        }
        return builder.build();
    }

    /** The parts, with commas between them. */
    public static Sql list(Iterable<Sql> parts) {
        return join(", ", parts);
    }

    public static <T> Sql list(Collection<T> items, Function<? super T, Sql> render) {
        return list(items.stream().map(render).toList());
    }

    /** Has a failure anywhere in this piece reported as one about the subject, such as "column price". */
    public Sql blame(int offset, String subject) {
        var all = new ArrayList<>(origins);
        all.add(new Origin(0, text.length(), offset, subject));
        return new Sql(text, all);
    }

    /** Likewise, for a piece that stands for no one place in the user's text. */
    public Sql blame(String subject) {
        return blame(GrowlerException.NOWHERE, subject);
    }

    /** A range of this text, which no longer knows its origins. */
    public Sql slice(int from, int to) {
        return new Sql(text.substring(from, to), List.of());
    }

    /** This text with more put in before the given indexes. Its own parts keep their origins. */
    public Sql inserting(NavigableMap<Integer, Sql> insertions) {
        var longer = new StringBuilder();
        var shifts = new TreeMap<>(Map.of(0, 0));
        int from = 0;
        for (Map.Entry<Integer, Sql> insertion : insertions.entrySet()) {
            longer.append(text, from, insertion.getKey()).append(insertion.getValue().text);
            from = insertion.getKey();
            shifts.put(from, longer.length() - from);
        }
        IntUnaryOperator shifted = index -> index + shifts.floorEntry(index).getValue();
        var moved = new ArrayList<Origin>();
        for (Origin origin : origins) {
            int start = origin.start();
            int end = shifted.applyAsInt(origin.end());
            for (int cut : shifts.subMap(start, false, origin.end(), false).descendingKeySet()) {
                moved.add(origin.piece(cut, shifted.applyAsInt(cut), end));
                end = shifted.applyAsInt(cut);
            }
            moved.add(origin.piece(start, shifted.applyAsInt(start), end));
        }
        return new Sql(longer.append(text, from, text.length()).toString(), moved);
    }

    public Optional<Culprit> culprit(int index) {
        List<Origin> around = origins.stream()
                .filter(origin -> origin.start() <= index && index < origin.end())
                .toList();
        if (around.isEmpty()) {
            return Optional.empty();
        }
        Origin inner = around.get(0);
        int offset = inner.subject() == null ? inner.offset() + index - inner.start() : inner.offset();
        return Optional.of(new Culprit(offset, Optional.ofNullable(inner.subject())));
    }

    public String text() {
        return text;
    }

    @Override
    public String toString() {
        return text;
    }

    private static final class Builder {
        private final StringBuilder text = new StringBuilder();
        private final List<Origin> origins = new ArrayList<>();

        void add(Sql part) {
            int shift = text.length();
            for (Origin origin : part.origins) {
                origins.add(
                        new Origin(origin.start() + shift, origin.end() + shift, origin.offset(), origin.subject()));
            }
            text.append(part.text);
        }

        Sql build() {
            return new Sql(text.toString(), origins);
        }
    }
}
