package dev.growler.tests.property;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** What a column or a field holds. */
sealed interface Type permits Scalar, Type.Struct, Type.ListOf, Type.MapOf {
    String sql();

    List<Field> fields();

    /** An expression for a value that is not NULL. */
    String present(Dice dice);

    default String value(Dice dice) {
        return dice.oneIn(5) ? cast("NULL") : present(dice);
    }

    default String cast(String value) {
        return "CAST(%s AS %s)".formatted(value, sql());
    }

    record Struct(List<Field> fields) implements Type {
        @Override
        public String sql() {
            return fields.stream().map(Field::definition).collect(joining(", ", "STRUCT(", ")"));
        }

        @Override
        public String present(Dice dice) {
            return fields.stream()
                    .map(field -> field.sql() + ": " + field.type().value(dice))
                    .collect(joining(", ", "{", "}"));
        }
    }

    record ListOf(Field element) implements Type {
        @Override
        public String sql() {
            return element.type().sql() + "[]";
        }

        @Override
        public List<Field> fields() {
            return List.of(element);
        }

        @Override
        public String present(Dice dice) {
            return cast("[" + dice.list(0, 2, () -> element.type().value(dice)) + "]");
        }
    }

    record MapOf(Field value) implements Type {
        @Override
        public String sql() {
            return "MAP(VARCHAR, %s)".formatted(value.type().sql());
        }

        @Override
        public List<Field> fields() {
            return List.of(value);
        }

        @Override
        public String present(Dice dice) {
            // Iceberg's maps have no order, but these keys come back sorted from every format.
            return cast(dice.some(dice.below(3), List.of("''", "'a'", "'b'")).stream()
                    .sorted()
                    .map(key -> key + ": " + value.type().value(dice))
                    .collect(joining(", ", "MAP {", "}")));
        }
    }
}
