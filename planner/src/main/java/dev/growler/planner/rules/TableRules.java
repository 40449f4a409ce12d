package dev.growler.planner.rules;

import dev.growler.catalog.table.RuleProperties;
import dev.growler.catalog.table.RuleProperties.Aspect;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.TableConstraint;
import dev.growler.planner.text.LiteralText;
import dev.growler.planner.text.NameText;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** All that a table demands of its rows, and gives them, beyond its Iceberg schema. A rule about a column that is gone counts no more. */
public record TableRules(Schema schema, Map<String, String> properties) {
    static final TableRules NONE = new TableRules(new Schema(), Map.of());

    public static TableRules of(TableMetadata table) {
        return new TableRules(table.schema(), table.properties());
    }

    /** Whether the second version of a table treats the first one's columns otherwise. */
    public static boolean differ(TableMetadata before, TableMetadata after) {
        var old = of(before);
        var now = new TableRules(before.schema(), after.properties());
        return !old.constraints("").equals(now.constraints(""))
                || before.schema().idToName().keySet().stream()
                        .anyMatch(id -> Stream.of(Aspect.DEFAULT, Aspect.GENERATED, Aspect.IDENTITY, Aspect.TYPE)
                                .anyMatch(aspect -> !old.get(aspect, id).equals(now.get(aspect, id))));
    }

    /** The primary key first, and the others by name. Iceberg's identifier fields are the primary key, with or without a property. */
    public List<Constraint> constraints(String table) {
        List<Constraint> stored = new TreeMap<>(
                        PropertyUtil.propertiesWithPrefix(properties, RuleProperties.CONSTRAINT))
                .entrySet().stream()
                        .map(entry -> ConstraintJson.read(entry.getKey(), entry.getValue()))
                        .filter(constraint ->
                                constraint.columns().stream().allMatch(id -> schema.findField(id) != null))
                        .toList();
        return Stream.concat(
                        primaryKey(table, stored).stream(),
                        stored.stream().filter(constraint -> constraint.kind() != TableConstraint.Kind.PRIMARY_KEY))
                .toList();
    }

    private Optional<Constraint> primaryKey(String table, List<Constraint> stored) {
        List<Integer> key = schema.identifierFieldIds().stream().sorted().toList();
        var kind = TableConstraint.Kind.PRIMARY_KEY;
        return key.isEmpty()
                ? Optional.empty()
                : stored.stream()
                        .filter(constraint -> constraint.kind() == kind && constraint.hasColumns(key))
                        .findFirst()
                        .or(() -> Optional.of(new Constraint(
                                kind,
                                Constraint.usualName(kind, table, List.of()),
                                key,
                                Optional.empty(),
                                Optional.empty(),
                                true,
                                OptionalLong.empty())));
    }

    public boolean enforces(Constraint constraint) {
        return constraint.enforced()
                && (!constraint.isKey()
                        || PropertyUtil.propertyAsBoolean(properties, RuleProperties.ENFORCE_KEYS, true));
    }

    public List<Constraint> enforcedKeys(String table) {
        return constraints(table).stream()
                .filter(constraint -> constraint.isKey() && enforces(constraint))
                .toList();
    }

    public List<Constraint> enforcedChecks() {
        return constraints("").stream()
                .filter(constraint -> constraint.condition().isPresent() && enforces(constraint))
                .toList();
    }

    /** What a new row has in a field that it is given no value for. A generated or an identity column is filled in later. */
    public Sql defaultOf(Types.NestedField field) {
        return get(Aspect.DEFAULT, field.fieldId())
                .filter(any -> field.writeDefault() == null)
                .map(text -> DuckTypes.cast(new StoredExpression(text).over(schema, column -> Sql.NULL), field.type())
                        .blame("the default of column " + field.name()))
                .orElseGet(() -> DuckValues.defaultOf(field));
    }

    /** The default as SQL. */
    public Optional<String> defaultText(Types.NestedField field) {
        return Optional.ofNullable(field.writeDefault())
                .map(value -> LiteralText.of(field.type(), value))
                .or(() -> get(Aspect.DEFAULT, field.fieldId()));
    }

    public Optional<StoredExpression> generation(Types.NestedField column) {
        return get(Aspect.GENERATED, column.fieldId()).map(StoredExpression::new);
    }

    public Optional<IdentityColumn> identity(Types.NestedField column) {
        return get(Aspect.IDENTITY, column.fieldId())
                .map(clause -> IdentityColumn.parse(clause, get(Aspect.LAST_VALUE, column.fieldId())));
    }

    public List<Types.NestedField> identityColumns() {
        return schema.columns().stream()
                .filter(column -> identity(column).isPresent())
                .toList();
    }

    /** The clause that makes it a generated or an identity column. */
    public Optional<String> generationClause(Types.NestedField column) {
        return generation(column)
                .map(expression -> "GENERATED ALWAYS AS (" + expression.shown(schema) + ")")
                .or(() -> identity(column).map(IdentityColumn::clause));
    }

    /** Whether no statement may give the column a value. */
    public boolean isAlwaysGenerated(Types.NestedField column) {
        return generation(column).isPresent()
                || identity(column).filter(IdentityColumn::always).isPresent();
    }

    public Optional<DeclaredType> declaredType(Types.NestedField field) {
        return get(Aspect.TYPE, field.fieldId())
                .map(DeclaredType::new)
                .filter(declared -> declared.isStoredAs(field.type()));
    }

    /** Whether the column, or a field within it, has a declared type. */
    public boolean declaresType(Types.NestedField column) {
        return TypeUtil.indexById(Types.StructType.of(column)).values().stream()
                .anyMatch(field -> declaredType(field).isPresent());
    }

    /** The generated columns, each after those that it reads. */
    public List<Types.NestedField> generatedColumns() {
        var ordered = new LinkedHashSet<Types.NestedField>();
        schema.columns().forEach(column -> order(column, new HashSet<>(), ordered));
        return List.copyOf(ordered);
    }

    private void order(Types.NestedField column, Set<Integer> open, Set<Types.NestedField> ordered) {
        generation(column).filter(any -> !ordered.contains(column)).ifPresent(expression -> {
            if (!open.add(column.fieldId())) {
                throw new GrowlerException(
                        SqlState.INVALID_DEFINITION, "The generated column " + column.name() + " depends on itself");
            }
            expression.fields().forEach(id -> order(pathOf(schema, id).get(0), open, ordered));
            ordered.add(column);
        });
    }

    /** The columns whose values decide those of these fields. */
    public Set<Types.NestedField> sourcesOf(Collection<Integer> fields) {
        var sources = new HashSet<Types.NestedField>();
        fields.forEach(id -> sources.add(pathOf(schema, id).get(0)));
        List<Types.NestedField> generated = generatedColumns();
        for (int i = generated.size() - 1; i >= 0; i--) {
            if (sources.contains(generated.get(i))) {
                generation(generated.get(i))
                        .orElseThrow()
                        .fields()
                        .forEach(id -> sources.add(pathOf(schema, id).get(0)));
            }
        }
        return sources;
    }

    /** Whether the column is generated, or a generated column or a CHECK reads it. */
    public boolean computesWith(Types.NestedField column) {
        return sourcesOf(Stream.concat(
                                generatedColumns().stream().map(Types.NestedField::fieldId),
                                enforcedChecks().stream().flatMap(check -> check.columns().stream()))
                        .toList())
                .contains(column);
    }

    /** The value that a generated column has in a row whose other columns have these. */
    public Sql computed(Types.NestedField generated, Function<Types.NestedField, Sql> column) {
        return DuckTypes.cast(generation(generated).orElseThrow().over(schema, column), generated.type())
                .blame("column " + generated.name());
    }

    /** A key's values in a row whose columns have these. They compare exactly, whatever the connection's collation. */
    public List<Sql> keyOf(Constraint key, Function<Types.NestedField, Sql> column) {
        return key.columns().stream()
                .map(id -> schema.findType(id).typeId() == Type.TypeID.STRING
                        ? Sql.of("(? COLLATE C)", valueOf(schema, id, column))
                        : valueOf(schema, id, column))
                .toList();
    }

    /** An expression that tells what a row has in some fields, as in {@code (a, b) = (1, x)}. */
    public Sql describe(List<Integer> fields, List<Sql> values) {
        return Sql.of(
                "concat(?, concat_ws(', ', ?), ')')",
                Sql.string(fields.stream()
                        .map(id -> NameText.ofField(schema, id))
                        .collect(Collectors.joining(", ", "(", ") = ("))),
                values.isEmpty() ? Sql.NULL : Sql.list(values, RowRules::shown));
    }

    static Sql valueOf(Schema schema, int fieldId, Function<Types.NestedField, Sql> column) {
        List<Types.NestedField> path = pathOf(schema, fieldId);
        return FieldPaths.extract(column.apply(path.get(0)), path);
    }

    private static List<Types.NestedField> pathOf(Schema schema, int fieldId) {
        List<Types.NestedField> path = FieldPaths.of(schema.asStruct(), fieldId);
        if (path.isEmpty()) {
            throw new GrowlerException(
                    SqlState.INVALID_DEFINITION,
                    "A generated column reads a column that another engine has dropped. Drop the generated column too");
        }
        return path;
    }

    static GrowlerException damaged(String value, @Nullable Throwable cause) {
        return new GrowlerException(
                SqlState.DAMAGED_TABLE,
                "A table property that holds a constraint or a column's rule has the invalid value " + value,
                cause);
    }

    private Optional<String> get(Aspect aspect, int fieldId) {
        return Optional.ofNullable(properties.get(aspect.key(fieldId)));
    }
}
