package dev.growler.tests.property;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** The way from a column down to a field, or just the column. */
record FieldPath(List<Field> steps) {
    Field column() {
        return steps.get(0);
    }

    Field field() {
        return steps.get(steps.size() - 1);
    }

    List<Field> parents() {
        return steps.subList(0, steps.size() - 1);
    }

    Scalar scalar() {
        return (Scalar) field().type();
    }

    /** Whether a row has one value of it, so that filters and layouts can name it. */
    boolean isLeaf() {
        return field().type() instanceof Scalar
                && parents().stream().allMatch(parent -> parent.type() instanceof Type.Struct);
    }

    FieldPath down(Field child) {
        return new FieldPath(Stream.concat(steps.stream(), Stream.of(child)).toList());
    }

    Stream<FieldPath> andBelow() {
        return Stream.concat(
                Stream.of(this),
                field().type().fields().stream().map(this::down).flatMap(FieldPath::andBelow));
    }

    String sql() {
        return steps.stream().map(Field::sql).collect(joining("."));
    }
}
