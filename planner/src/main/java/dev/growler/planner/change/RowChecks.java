package dev.growler.planner.change;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.WriteLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Makes a query fail on the first value that DuckDB's types admit, but that the table's do not. */
public final class RowChecks {
    /** A kind of bad value. The test takes an expression for the value of the field that is being checked. */
    private record Rule(SqlState state, String value, String column, String reason, UnaryOperator<Sql> isBroken) {
        String message() {
            return "Cannot store %s in column %s: %s".formatted(value, column, reason);
        }
    }

    /** Something that a column's value may break, and the test that finds it. */
    public record Violation(Sql test, String reason) {}

    private RowChecks() {}

    /**
     * A select list over the {@link WriteLayout#slots}.
     *
     * @param given where the user gave each value; an error about any other points at the fallback
     */
    static Sql selectList(Schema schema, Collection<NewRow.Given> given, int fallback) {
        Map<Integer, List<Integer>> offsets = given.stream()
                .collect(Collectors.groupingBy(
                        value -> value.path().get(0).fieldId(),
                        Collectors.mapping(NewRow.Given::offset, Collectors.toList())));
        List<Sql> slots = WriteLayout.slots(schema);
        var checked = new ArrayList<Sql>();
        for (int i = 0; i < slots.size(); i++) {
            Types.NestedField column = schema.columns().get(i);
            List<Integer> places = offsets.getOrDefault(column.fieldId(), List.of());
            checked.add(checked(column, slots.get(i), places.size() == 1 ? places.get(0) : fallback));
        }
        return Sql.list(checked);
    }

    /** Whether a column's value lacks something that it requires. */
    public static Sql lacksRequired(Types.NestedField column, Sql value) {
        return Sql.join(
                " OR ",
                rules(column, column.name(), 0).stream()
                        .filter(rule -> rule.state() == SqlState.NOT_NULL_VIOLATION)
                        .map(rule -> rule.isBroken().apply(value))
                        .toList());
    }

    public static List<Violation> violations(Types.NestedField column, Sql value) {
        return rules(column, column.name(), 0).stream()
                .map(rule -> new Violation(
                        rule.isBroken().apply(value),
                        "%s cannot be stored in %s: %s".formatted(rule.value(), rule.column(), rule.reason())))
                .toList();
    }

    /** Whether a row has a value in a field, at any depth. */
    public static Sql hasValue(Schema schema, int fieldId) {
        Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
        UnaryOperator<Sql> test = value -> Sql.of("? IS NOT NULL", value);
        Types.NestedField field = schema.findField(fieldId);
        while (parents.containsKey(field.fieldId())) {
            Types.NestedField child = field;
            Types.NestedField parent = schema.findField(requireNonNull(parents.get(child.fieldId())));
            UnaryOperator<Sql> inner = test;
            test = value -> within(parent, child, value, inner, child.fieldId());
            field = parent;
        }
        return test.apply(Sql.name(field.name()));
    }

    static Sql checked(Types.NestedField column, Sql value, int offset) {
        List<Sql> arms = rules(column, column.name(), 0).stream()
                .map(rule -> Sql.of(
                        "WHEN ? THEN ?",
                        rule.isBroken().apply(value),
                        RaisedError.raise(rule.state(), offset, Sql.string(rule.message()))))
                .toList();
        return arms.isEmpty() ? value : Sql.of("CASE ? ELSE ? END", Sql.join(" ", arms), value);
    }

    private static List<Rule> rules(Types.NestedField field, String name, int depth) {
        var rules = new ArrayList<Rule>();
        if (field.isRequired()) {
            rules.add(new Rule(
                    SqlState.NOT_NULL_VIOLATION, "NULL", name, "it is NOT NULL", value -> Sql.of("? IS NULL", value)));
        }
        rangeRule(field.type(), name).ifPresent(rules::add);
        if (field.type().isNestedType()) {
            for (Types.NestedField child : field.type().asNestedType().fields()) {
                for (Rule rule : rules(child, name + "." + child.name(), depth + 1)) {
                    rules.add(new Rule(
                            rule.state(),
                            rule.value(),
                            rule.column(),
                            rule.reason(),
                            value -> within(field, child, value, rule.isBroken(), depth)));
                }
            }
        }
        return rules;
    }

    private static Optional<Rule> rangeRule(Type type, String name) {
        return switch (type.typeId()) {
            case TIMESTAMP_NANO ->
                outOfRange(
                        "infinity",
                        name,
                        "Iceberg has no such value",
                        value -> Sql.of("(? IS NOT NULL AND epoch_ns(?) IS NULL)", value, value));
            case DATE, TIMESTAMP ->
                outOfRange("infinity", name, "Iceberg has no such value", value -> Sql.of("isinf(?)", value));
            case TIME ->
                outOfRange(
                        "24:00:00",
                        name,
                        "Iceberg's times end before it",
                        value -> Sql.of("? = TIME '24:00:00'", value));
            case FIXED -> {
                int length = ((Types.FixedType) type).length();
                yield outOfRange(
                        "the value",
                        name,
                        "it takes exactly " + length + " bytes",
                        value -> Sql.of("octet_length(?) <> ?", value, Sql.number(length)));
            }
            case UNKNOWN ->
                outOfRange(
                        "the value",
                        name,
                        "its type is unknown, and holds only NULL",
                        value -> Sql.of("? IS NOT NULL", value));
            default -> Optional.empty();
        };
    }

    private static Optional<Rule> outOfRange(String value, String name, String reason, UnaryOperator<Sql> isBroken) {
        return Optional.of(new Rule(SqlState.OUT_OF_RANGE, value, name, reason, isBroken));
    }

    private static Sql within(
            Types.NestedField parent, Types.NestedField child, Sql value, UnaryOperator<Sql> test, int depth) {
        if (parent.type().isStructType()) {
            return Sql.of(
                    "(? IS NOT NULL AND ?)", value, test.apply(FieldPaths.extract(value, List.of(parent, child))));
        }
        Sql items = value;
        if (parent.type() instanceof Types.MapType map) {
            items = child.fieldId() == map.keyId() ? Sql.of("map_keys(?)", value) : Sql.of("map_values(?)", value);
        }
        Sql item = Sql.name("item" + depth);
        return Sql.of("list_contains(list_transform(?, lambda ?: ?), true)", items, item, test.apply(item));
    }
}
