package dev.growler.formats.types;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.formats.value.Moment;
import dev.growler.formats.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Type;

/** The type that the values at one place of the rows get, with all that is needed to read them. */
public sealed interface Shape {
    /** There is no value, and none is wanted. */
    record Nothing() implements Shape {}

    /** Values of differing shapes, as JSON text. */
    record Json() implements Shape {}

    /**
     * A single value.
     *
     * @param marks how to read ambiguous numbers, for each kind of value
     * @param order likewise for dates
     * @param byteTexts the spellings of bytes that the values show
     * @param rounds whether a fraction may become the nearest floating-point number, without changing the type
     */
    record Leaf(
            Type type,
            Map<Value.Kind, Marking> marks,
            Optional<Moment.Order> order,
            Set<ByteText> byteTexts,
            boolean rounds)
            implements Shape {
        public Marking marking(Value.Kind kind) {
            return marks.getOrDefault(kind, Marking.USUAL);
        }
    }

    /** A field of a struct.
     *
     * @param key the JSON key that has its values, if the files have one. A header's column goes by the name */
    record Field(String name, Optional<String> key, Shape shape) {}

    record Struct(List<Field> fields) implements Shape {
        Optional<Field> field(String name) {
            return Names.find(name, fields, Field::name);
        }
    }

    record Items(Shape element) implements Shape {}

    record Entries(Leaf key, Shape value) implements Shape {}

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
