package dev.growler.planner.rules;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The tests that find a row which DuckDB's types admit, but which the table does not. */
public final class RowRules {
    private static final int SHOWN_CHARS = 100;

    /** A kind of bad value. The test takes an expression for the value of the field that is being checked. */
    private record Rule(SqlState state, String value, String column, String reason, UnaryOperator<Sql> isBroken) {}

    /**
     * Something that a column's value may break.
     *
     * @param value what to call the value
     * @param field the dotted name of the column or nested field
     */
    public record Violation(SqlState state, Sql test, String value, String field, String reason) {}

    /** A test that a row may fail, with an expression for the words that tell of it. */
    public record Failure(SqlState state, Sql test, Sql message) {}

    private RowRules() {}

    /** Whether a column's value lacks something that it requires. */
    public static Sql lacksRequired(Types.NestedField column, Sql value) {
        return Sql.join(
                " OR ",
                violations(column, value, field -> Optional.empty()).stream()
                        .filter(violation -> violation.state() == SqlState.NOT_NULL_VIOLATION)
                        .map(Violation::test)
                        .toList());
    }

    public static List<Violation> violations(
            Types.NestedField column, Sql value, Function<Types.NestedField, Optional<DeclaredType>> declared) {
        return rules(column, column.name(), 0, declared).stream()
                .map(rule -> new Violation(
                        rule.state(), rule.isBroken().apply(value), rule.value(), rule.column(), rule.reason()))
                .toList();
    }

    /** As in SQL, a row passes a CHECK whose condition is NULL. */
    public static Failure ofCheck(Constraint check, TableRules table, Function<Types.NestedField, Sql> column) {
        StoredExpression condition = check.condition().orElseThrow();
        Schema schema = table.schema();
        Sql values = table.describe(
                check.columns(),
                check.columns().stream()
                        .map(id -> TableRules.valueOf(schema, id, column))
                        .toList());
        return new Failure(
                SqlState.CHECK_VIOLATION,
                Sql.of("(CAST(? AS BOOLEAN) IS FALSE)", condition.over(schema, column)),
                Sql.of(
                        "concat('a row with ', ?, ?)",
                        values,
                        Sql.string(" violates the %s: %s".formatted(check.label(), condition.shown(schema)))));
    }

    /** The values of a column that are not of its declared type. */
    public static List<Failure> ofDeclaredType(Types.NestedField column, TableRules table, Sql value) {
        return violations(column, value, table::declaredType).stream()
                .filter(violation -> violation.state() == SqlState.INVALID_CAST)
                .map(violation -> new Failure(
                        violation.state(),
                        violation.test(),
                        Sql.of(
                                "concat('the value ', ?, ?)",
                                shown(value),
                                Sql.string(" does not fit column %s: %s"
                                        .formatted(violation.field(), violation.reason())))))
                .toList();
    }

    /** All that a stored row may have wrong, if another program has written it. */
    public static List<Failure> ofStored(TableRules table, Function<Types.NestedField, Sql> column) {
        var failures = new ArrayList<Failure>();
        table.enforcedChecks().forEach(check -> failures.add(ofCheck(check, table, column)));
        table.schema().columns().forEach(field -> failures.addAll(ofDeclaredType(field, table, column.apply(field))));
        table.generatedColumns().forEach(generated -> failures.add(ofGenerated(generated, table, column)));
        return failures;
    }

    /** A stored value that its column's expression does not give. */
    public static Failure ofGenerated(
            Types.NestedField generated, TableRules table, Function<Types.NestedField, Sql> column) {
        Sql computed = table.computed(generated, column);
        return new Failure(
                SqlState.GENERATED_ALWAYS,
                Sql.of("(? IS DISTINCT FROM ?)", column.apply(generated), computed),
                Sql.of(
                        "concat(?, ?, ' where its expression gives ', ?)",
                        Sql.string("the generated column " + generated.name() + " has "),
                        shown(column.apply(generated)),
                        shown(computed)));
    }

    /** A value as text for a message. */
    public static Sql shown(Sql value) {
        return Sql.of("coalesce(left(CAST(? AS VARCHAR), ?), 'NULL')", value, Sql.number(SHOWN_CHARS));
    }

    private static List<Rule> rules(
            Types.NestedField field,
            String name,
            int depth,
            Function<Types.NestedField, Optional<DeclaredType>> declared) {
        var rules = new ArrayList<Rule>();
        if (field.isRequired()) {
            rules.add(new Rule(
                    SqlState.NOT_NULL_VIOLATION, "NULL", name, "it is NOT NULL", value -> Sql.of("? IS NULL", value)));
        }
        rangeRule(field.type(), name).ifPresent(rules::add);
        declared.apply(field)
                .ifPresent(type -> rules.add(new Rule(
                        SqlState.INVALID_CAST, "the value", name, "it is declared as " + type.text(), type::excludes)));
        if (field.type().isNestedType()) {
            for (Types.NestedField child : field.type().asNestedType().fields()) {
                for (Rule rule : rules(child, name + "." + child.name(), depth + 1, declared)) {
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

    private static Optional<Rule> outOfRange(String value, String name, String reason, UnaryOperator<Sql> isBroken) {
        return Optional.of(new Rule(SqlState.OUT_OF_RANGE, value, name, reason, isBroken));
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
