package dev.growler.planner.change;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Value;
import dev.growler.planner.context.Columns;
import dev.growler.planner.rules.DeclaredType;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A row that a statement stores: the values that it gives, each cast to its column's type, and the rest. */
public final class NewRow {
    /** A value for a column or a nested field. */
    record Given(List<Types.NestedField> path, Sql value, int offset) {
        Types.NestedField field() {
            return path.get(path.size() - 1);
        }

        String name() {
            return path.stream().map(Types.NestedField::name).collect(Collectors.joining("."));
        }
    }

    private final TableRules rules;
    private final Schema schema;
    private final Optional<String> updated;
    private final Map<Integer, Given> given = new LinkedHashMap<>();

    private NewRow(TableRules rules, Optional<String> updated) {
        this.rules = rules;
        this.schema = rules.schema();
        this.updated = updated;
    }

    /** A row whose other columns take their defaults. */
    public static NewRow inserted(TableRules rules) {
        return new NewRow(rules, Optional.empty());
    }

    /** A row whose other columns keep the values of the row with this alias. */
    static NewRow updated(TableRules rules, String alias) {
        return new NewRow(rules, Optional.of(alias));
    }

    void set(List<Types.NestedField> path, Value value, PlanContext context) {
        if (value.isDefault()) {
            set(path, rules.defaultOf(path.get(path.size() - 1)), value.text().offset());
        } else {
            give(path, context.sql(value.text()), value.text().offset());
        }
    }

    /** Sets a value that the user has chosen. */
    void give(List<Types.NestedField> path, Sql value, int offset) {
        if (rules.isAlwaysGenerated(path.get(0))) {
            throw new GrowlerException(
                            SqlState.GENERATED_ALWAYS,
                            "Column %s is GENERATED ALWAYS, and takes no value. Leave it out, or write DEFAULT"
                                    .formatted(path.get(0).name()))
                    .at(offset);
        }
        set(path, value, offset);
    }

    public void set(List<Types.NestedField> path, Sql value, int offset) {
        var next = new Given(path, value, offset);
        boolean overlaps =
                path.stream().anyMatch(field -> given.containsKey(field.fieldId())) || holdsGiven(next.field());
        if (overlaps) {
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT, "Column " + next.name() + " is given more than one value")
                    .at(offset);
        }
        given.put(next.field().fieldId(), next);
    }

    TableRules rules() {
        return rules;
    }

    /** Whether the row is new, or may differ from the stored one in one of these fields. */
    boolean mayChange(Collection<Integer> fields) {
        Set<Types.NestedField> sources = rules.sourcesOf(fields);
        return updated.isEmpty()
                || given.values().stream()
                        .anyMatch(value -> sources.contains(value.path().get(0)));
    }

    /** The columns for so many values: the named ones, or else all that have none yet and are not generated. Identity columns may be left out. */
    List<Types.NestedField> targets(List<Identifier> names, int values) {
        if (!names.isEmpty()) {
            return names.stream().map(name -> Columns.column(schema, name)).toList();
        }
        List<Types.NestedField> open = schema.columns().stream()
                .filter(column -> !given.containsKey(column.fieldId())
                        && rules.generation(column).isEmpty())
                .toList();
        List<Types.NestedField> plain =
                open.stream().filter(column -> rules.identity(column).isEmpty()).toList();
        return plain.size() == values ? plain : open;
    }

    Collection<Given> given() {
        return given.values();
    }

    /** One expression for each column. */
    public List<Sql> values() {
        return schema.columns().stream()
                .map(column -> value(column, () -> otherwise(column)))
                .toList();
    }

    private Sql otherwise(Types.NestedField column) {
        return updated.map(alias -> Sql.name(List.of(alias, column.name()))).orElseGet(() -> rules.defaultOf(column));
    }

    private Sql value(Types.NestedField field, Supplier<Sql> other) {
        Given value = given.get(field.fieldId());
        if (value != null) {
            // A struct's or a list's own text is not JSON.
            boolean isJson =
                    rules.declaredType(field).filter(DeclaredType::isJson).isPresent();
            Sql enclosed = isJson ? Sql.of("CAST((?) AS JSON)", value.value()) : Sql.of("(?)", value.value());
            return (field.type().isVariantType()
                            ? DuckValues.toVariant(enclosed)
                            : DuckTypes.cast(enclosed, field.type()))
                    .blame(value.offset(), "column %s (%s)".formatted(value.name(), DuckTypes.of(field.type())));
        }
        if (!holdsGiven(field)) {
            return other.get();
        }
        return Sql.of(
                "struct_pack(?)",
                Sql.list(
                        field.type().asStructType().fields(),
                        child -> Sql.of(
                                "? := ?",
                                Sql.name(child.name()),
                                value(child, () -> FieldPaths.extract(other.get(), List.of(field, child))))));
    }

    private boolean holdsGiven(Types.NestedField field) {
        return field.type().isStructType()
                && given.values().stream().anyMatch(value -> value.path().contains(field));
    }
}
