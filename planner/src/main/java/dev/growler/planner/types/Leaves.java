package dev.growler.planner.types;

import dev.growler.common.Sql;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The simple values of a column, however deep they lie in structs, lists and maps. */
public final class Leaves {
    /**
     * A place of simple values.
     *
     * @param path the column's name and those of the fields below it, with {@code element}, {@code key} and {@code value}
     *     for the parts of lists and maps
     */
    public record Leaf(List<String> path, TypeName.Simple type) {
        /** What a row's problem calls it, after the column has been named. */
        public String subject() {
            return path.size() == 1 ? "it" : "its field " + String.join(".", path);
        }
    }

    private Leaves() {}

    /** They come depth first, as in a Parquet file. */
    public static List<Leaf> of(String column, TypeName type) {
        var leaves = new ArrayList<Leaf>();
        rewrite(Sql.NULL, column, type, (leaf, value) -> {
            leaves.add(leaf);
            return Conversion.flawless(value);
        });
        return leaves;
    }

    /** A column's value with each of its leaves converted. Parts in which nothing changes are not rebuilt. */
    public static Conversion rewrite(
            Sql value, String column, TypeName type, BiFunction<Leaf, Sql, Conversion> ofLeaf) {
        return rewrite(value, List.of(column), type, ofLeaf);
    }

    /** A query of all the values of a leaf, given one of its column's. Both have one column, called {@code v}. */
    public static Sql values(Sql column, TypeName type, Leaf leaf) {
        Sql rows = column;
        TypeName parent = type;
        for (String step : leaf.path().subList(1, leaf.path().size())) {
            if (parent instanceof TypeName.ListOf list) {
                rows = Sql.of("SELECT unnest(v) AS v FROM (?)", rows);
                parent = list.element();
            } else if (parent instanceof TypeName.MapOf map) {
                rows = Sql.of("SELECT struct_extract(unnest(map_entries(v)), ?) AS v FROM (?)", Sql.string(step), rows);
                parent = step.equals("key") ? map.key() : map.value();
            } else {
                rows = Sql.of("SELECT struct_extract(v, ?) AS v FROM (?)", Sql.string(step), rows);
                parent = ((TypeName.StructOf) parent)
                        .fields().stream()
                                .filter(field -> field.name().text().equals(step))
                                .findFirst()
                                .orElseThrow()
                                .type();
            }
        }
        return rows;
    }

    private static Conversion rewrite(
            Sql value, List<String> path, TypeName type, BiFunction<Leaf, Sql, Conversion> ofLeaf) {
        if (type instanceof TypeName.Simple simple) {
            return ofLeaf.apply(new Leaf(path, simple), value);
        }
        var changed = new ArrayList<Boolean>();
        interface Child {
            Conversion of(String name, TypeName itsType, Sql itsValue);
        }
        Child child = (name, itsType, itsValue) -> {
            Conversion converted = rewrite(
                    itsValue, Stream.concat(path.stream(), Stream.of(name)).toList(), itsType, ofLeaf);
            changed.add(!converted.leavesAlone(itsValue));
            return converted;
        };
        Conversion whole;
        if (type instanceof TypeName.ListOf list) {
            whole = Conversion.ofList(value, item -> child.of("element", list.element(), item), path.size());
        } else if (type instanceof TypeName.MapOf map) {
            whole = Conversion.ofMap(
                    value,
                    key -> child.of("key", map.key(), key),
                    item -> child.of("value", map.value(), item),
                    path.size());
        } else {
            var fields = new ArrayList<Conversion.Field>();
            for (ColumnDefinition field : ((TypeName.StructOf) type).fields()) {
                String name = field.name().text();
                fields.add(new Conversion.Field(
                        name, child.of(name, field.type(), Sql.of("struct_extract(?, ?)", value, Sql.string(name)))));
            }
            whole = Conversion.ofStruct(value, fields);
        }
        return changed.contains(true) ? whole : Conversion.flawless(value);
    }
}
