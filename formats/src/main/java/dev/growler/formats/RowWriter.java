package dev.growler.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.JsonValues;
import dev.growler.formats.rows.Row;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.Scalars;
import dev.growler.formats.types.TypeMismatch;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.NestedText;
import dev.growler.formats.value.Notices;
import dev.growler.formats.value.RawValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as lines of JSON, in which each value is a string that DuckDB casts exactly. Keys are positions. */
final class RowWriter {
    static final String FILE = "f";
    static final String LINE = "l";
    static final String PROBLEM = "p";

    private static final int LONGEST_SHOWN = 10_000;

    private record Problem(@Nullable String name, String value, String reason) {}

    private final JsonGenerator out;
    private final InferredType.Struct columns;
    private final Scalars scalars;
    private final IdentityHashMap<InferredType.Struct, Slots> slots = new IdentityHashMap<>();
    private final Map<Integer, String> ambiguities = new HashMap<>();
    private final List<String> keys;
    private final List<String> path = new ArrayList<>();
    private boolean isJson;
    private @Nullable Problem problem;
    private @Nullable Problem ambiguity;

    RowWriter(JsonGenerator out, InferredType.Struct columns, Scalars scalars) {
        this.out = out;
        this.columns = columns;
        this.scalars = scalars;
        this.keys = IntStream.range(0, columns.fields().size())
                .mapToObj(Integer::toString)
                .toList();
    }

    /** For the position of each column that has an ambiguous value, a message about the first. */
    Map<Integer, String> ambiguities() {
        return ambiguities;
    }

    void write(SourceFile file, int fileNumber, Row row) throws IOException {
        problem = row instanceof Row.Malformed bad ? new Problem(null, bad.text(), bad.reason()) : null;
        isJson = file.format().isJson();
        out.writeStartObject();
        out.writeNumberField(FILE, fileNumber);
        out.writeNumberField(LINE, row.line());
        if (row instanceof Row.Good good) {
            RawValue[] values = arrange(good.fields(), columns);
            for (int i = 0; i < values.length; i++) {
                writeField(keys.get(i), values[i], columns.fields().get(i));
                if (ambiguity != null && !ambiguities.containsKey(i)) {
                    ambiguities.put(
                            i,
                            file.refusal(
                                            row.line(),
                                            "the value '%s' of column %s is ambiguous: %s"
                                                    .formatted(ambiguity.value(), ambiguity.name(), ambiguity.reason()))
                                    .getMessage());
                }
                ambiguity = null;
            }
        }
        if (problem != null) {
            out.writeObjectFieldStart(PROBLEM);
            out.writeStringField("name", problem.name() == null ? null : shown(problem.name()));
            out.writeStringField("value", shown(problem.value()));
            out.writeStringField("reason", shown(problem.reason()));
            out.writeEndObject();
        }
        out.writeEndObject();
        out.writeRaw('\n');
    }

    private void writeField(String key, @Nullable RawValue value, InferredType.Field field) throws IOException {
        if (value != null && !(value instanceof RawValue.Absent)) {
            path.add(field.name());
            out.writeFieldName(key);
            write(value, field.shape());
            path.remove(path.size() - 1);
        }
    }

    private void write(RawValue value, InferredType shape) throws IOException {
        try {
            if (value instanceof RawValue.Absent || shape instanceof InferredType.Nothing) {
                out.writeNull();
            } else if (shape instanceof InferredType.Leaf leaf) {
                out.writeString(scalars.spell(value, leaf));
            } else if (shape instanceof InferredType.Json) {
                out.writeString(Scalars.unicode(value.json()));
            } else {
                writeNested(
                        value instanceof RawValue.Scalar text
                                ? NestedText.parse(text.bare()).orElseGet(() -> JsonValues.embedded(text))
                                : value,
                        shape);
            }
        } catch (TypeMismatch misfit) {
            report(value, misfit);
            out.writeNull();
        }
    }

    private void writeNested(RawValue value, InferredType shape) throws IOException, TypeMismatch {
        if (value instanceof RawValue.Absent) {
            out.writeNull();
        } else if (shape instanceof InferredType.Items list && value instanceof RawValue.Items items) {
            out.writeStartArray();
            for (RawValue item : items.items()) {
                write(item, list.element());
            }
            out.writeEndArray();
        } else if (shape instanceof InferredType.Struct struct && value instanceof RawValue.Fields fields) {
            RawValue[] values = arrange(fields, struct);
            out.writeStartObject();
            for (int i = 0; i < values.length; i++) {
                writeField(
                        struct.fields().get(i).name(),
                        values[i],
                        struct.fields().get(i));
            }
            out.writeEndObject();
        } else if (shape instanceof InferredType.Entries map && value instanceof RawValue.Fields fields) {
            writeEntries(fields, map);
        } else {
            throw new TypeMismatch(
                    shape instanceof InferredType.Items ? "it is not a JSON list" : "it is not a JSON object");
        }
    }

    private void writeEntries(RawValue.Fields fields, InferredType.Entries map) throws IOException, TypeMismatch {
        var entries = new LinkedHashMap<String, RawValue>();
        for (int i = 0; i < fields.names().size(); i++) {
            String key = scalars.spell(
                    new RawValue.Scalar(RawValue.Kind.STRING, fields.names().get(i)), map.key());
            if (key == null || entries.put(key, fields.values().get(i)) != null) {
                throw new TypeMismatch("it has an empty or a repeated key");
            }
        }
        out.writeStartObject();
        for (Map.Entry<String, RawValue> entry : entries.entrySet()) {
            out.writeFieldName(entry.getKey());
            write(entry.getValue(), map.value());
        }
        out.writeEndObject();
    }

    /** The values in the order of the struct's fields, with null for those that the object lacks. */
    private RawValue[] arrange(RawValue.Fields fields, InferredType.Struct struct) {
        Slots positions = slots.computeIfAbsent(struct, Slots::new);
        var values = new RawValue[struct.fields().size()];
        for (int i = 0; i < fields.names().size(); i++) {
            String label = fields.names().get(i);
            int slot = isJson ? positions.ofKey(label) : positions.of(label);
            if (slot < 0) {
                report(fields, new TypeMismatch("it has the unknown field " + label));
            } else if (values[slot] != null) {
                report(
                        fields,
                        new TypeMismatch("it has the key %s twice%s"
                                .formatted(label, fields.names().indexOf(label) < i ? "" : ", if case is ignored")));
            } else {
                values[slot] = fields.values().get(i);
            }
        }
        return values;
    }

    private void report(RawValue value, TypeMismatch misfit) {
        if (misfit.isAmbiguous() ? ambiguity != null : problem != null) {
            return;
        }
        var found = new Problem(path.isEmpty() ? null : String.join(".", path), value.written(), misfit.reason());
        if (misfit.isAmbiguous()) {
            ambiguity = found;
        } else {
            problem = found;
        }
    }

    /** The encoder replaces halves of surrogate pairs, which DuckDB would refuse. */
    private static String shown(String text) {
        return new String(Notices.excerpt(text, LONGEST_SHOWN).getBytes(UTF_8), UTF_8);
    }

    /** The position of each spelling of a field's name, or -1. */
    private static final class Slots {
        private final Map<String, Integer> byJsonKey = new HashMap<>();
        private final Map<String, Integer> byKey = new HashMap<>();
        private final Map<String, Integer> byLabel = new HashMap<>();

        Slots(InferredType.Struct struct) {
            for (int i = 0; i < struct.fields().size(); i++) {
                byKey.putIfAbsent(Labels.key(struct.fields().get(i).name()), i);
                int position = i;
                struct.fields().get(i).key().ifPresent(key -> byJsonKey.put(key, position));
            }
        }

        /** The keys of JSON within a string have not been surveyed, and go by their names. */
        int ofKey(String key) {
            Integer position = byJsonKey.get(key);
            return position == null ? of(key) : position;
        }

        int of(String label) {
            return byLabel.computeIfAbsent(label, key -> byKey.getOrDefault(Labels.key(label), -1));
        }
    }
}
