package dev.growler.planner.define;

import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Columns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * A column or nested field of a source, beside the table's.
 *
 * @param parents the table's fields above it, the elements of lists and the values of maps among them
 * @param stored empty if the table lacks it
 */
public record FieldMatch(
        List<Types.NestedField> parents, String name, TypeName type, Optional<Types.NestedField> stored) {
    /** The columns' matches, and those of all that lies within them as far as the table has the same shape. */
    public static Stream<FieldMatch> all(Map<String, TypeName> columns, Schema schema) {
        return columns.entrySet().stream()
                .flatMap(column -> of(
                        List.of(),
                        column.getKey(),
                        column.getValue(),
                        Columns.find(schema.asStruct(), column.getKey())));
    }

    Optional<Types.NestedField> parent() {
        return parents.stream().reduce((outer, inner) -> inner);
    }

    public List<String> path() {
        return Stream.concat(parents.stream().map(Types.NestedField::name), Stream.of(name))
                .toList();
    }

    public String dottedName() {
        return String.join(".", path());
    }

    /** Whether it has a name of its own, unlike a list's element. */
    boolean isNamed() {
        return parent().map(parent -> parent.type().isStructType()).orElse(true);
    }

    private static Stream<FieldMatch> of(
            List<Types.NestedField> parents, String name, TypeName type, Optional<Types.NestedField> stored) {
        var match = new FieldMatch(parents, name, type, stored);
        return Stream.concat(Stream.of(match), stored.stream().flatMap(match::children));
    }

    private Stream<FieldMatch> children(Types.NestedField field) {
        List<Types.NestedField> path =
                Stream.concat(parents.stream(), Stream.of(field)).toList();
        if (type instanceof TypeName.StructOf struct && field.type().isStructType()) {
            return struct.fields().stream()
                    .flatMap(child -> of(
                            path,
                            child.name().text(),
                            child.type(),
                            Columns.find(
                                    field.type().asStructType(), child.name().text())));
        } else if (type instanceof TypeName.ListOf list && field.type().isListType()) {
            return of(
                    path,
                    "element",
                    list.element(),
                    Optional.of(field.type().asListType().fields().get(0)));
        } else if (type instanceof TypeName.MapOf map && field.type().isMapType()) {
            return of(
                    path,
                    "value",
                    map.value(),
                    Optional.of(field.type().asMapType().fields().get(1)));
        }
        return Stream.empty();
    }
}
