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
import dev.growler.planner.statement.PlanContext;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    private final Schema schema;
    private final Optional<String> updated;
    private final Map<Integer, Given> given = new LinkedHashMap<>();

    private NewRow(Schema schema, Optional<String> updated) {
        this.schema = schema;
        this.updated = updated;
    }

    /** A row whose other columns take their defaults. */
    public static NewRow inserted(Schema schema) {
        return new NewRow(schema, Optional.empty());
    }

    /** A row whose other columns keep the values of the row with this alias. */
    static NewRow updated(Schema schema, String alias) {
        return new NewRow(schema, Optional.of(alias));
    }

    void set(List<Types.NestedField> path, Value value, PlanContext context) {
        Sql sql = value.isDefault() ? DuckValues.defaultOf(path.get(path.size() - 1)) : context.sql(value.text());
        set(path, sql, value.text().offset());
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

    Schema schema() {
        return schema;
    }

    /** The named columns or, with no names, all that have no value yet. */
    List<Types.NestedField> targets(List<Identifier> names) {
        return names.isEmpty()
                ? schema.columns().stream()
                        .filter(column -> !given.containsKey(column.fieldId()))
                        .toList()
                : names.stream().map(name -> Columns.column(schema, name)).toList();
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
        return updated.map(alias -> Sql.name(List.of(alias, column.name())))
                .orElseGet(() -> DuckValues.defaultOf(column));
    }

    private Sql value(Types.NestedField field, Supplier<Sql> other) {
        Given value = given.get(field.fieldId());
        if (value != null) {
            Sql enclosed = Sql.of("(?)", value.value());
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
