package dev.growler.formats.types;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.formats.value.DateTimeText;
import dev.growler.formats.value.RawValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Type;

/** The type that the values at one place of the rows get, with all that is needed to read them. */
public sealed interface InferredType {
    /** There is no value, and none is wanted. */
    record Nothing() implements InferredType {}

    /** Values of differing shapes, as JSON text. */
    record Json() implements InferredType {}

    /**
     * A single value.
     *
     * @param marks how to read ambiguous numbers, for each kind of value
     * @param order likewise for dates
     * @param firstDate the first value that is a date or a timestamp without an offset
     * @param byteTexts the spellings of bytes that the values show
     * @param rounds whether a fraction may become the nearest floating-point number, without changing the type
     */
    record Leaf(
            Type type,
            Map<RawValue.Kind, DecimalMark> marks,
            Optional<DateTimeText.Order> order,
            Optional<String> firstDate,
            Set<ByteText> byteTexts,
            boolean rounds)
            implements InferredType {
        public DecimalMark marking(RawValue.Kind kind) {
            return marks.getOrDefault(kind, DecimalMark.USUAL);
        }

        public Leaf with(DateTimeText.Order known) {
            return new Leaf(type, marks, Optional.of(known), firstDate, byteTexts, rounds);
        }
    }

    /** A field of a struct.
     *
     * @param key the JSON key that has its values, if the files have one. A header's column goes by the name */
    record Field(String name, Optional<String> key, InferredType shape) {}

    record Struct(List<Field> fields) implements InferredType {
        Optional<Field> field(String name) {
            return Names.find(name, fields, Field::name);
        }
    }

    record Items(InferredType element) implements InferredType {}

    record Entries(Leaf key, InferredType value) implements InferredType {}

    /** Its type in DuckDB. */
    default Sql duckType() {
        return render(leaf -> DuckTypes.of(leaf.type()), Sql.of("VARCHAR"));
    }

    /** Its structure, with other types in the place of its leaves and of nothing. */
    default Sql render(Function<Leaf, Sql> leaves, Sql nothing) {
        if (this instanceof Leaf leaf) {
            return leaves.apply(leaf);
        } else if (this instanceof Struct struct) {
            return Sql.of(
                    "STRUCT(?)",
                    Sql.list(
                            struct.fields(),
                            field -> Sql.of(
                                    "? ?", Sql.name(field.name()), field.shape().render(leaves, nothing))));
        } else if (this instanceof Items items) {
            return Sql.of("?[]", items.element().render(leaves, nothing));
        } else if (this instanceof Entries entries) {
            return Sql.of(
                    "MAP(?, ?)", leaves.apply(entries.key()), entries.value().render(leaves, nothing));
        }
        return this instanceof Json ? Sql.of("VARCHAR") : nothing;
    }
}
