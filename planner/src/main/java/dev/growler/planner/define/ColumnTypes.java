package dev.growler.planner.define;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.Generation;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Columns;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.statement.PlanContext;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Makes Iceberg's fields out of column definitions. Their ids are provisional: the table assigns its own. */
final class ColumnTypes {
    /** The time that DuckDB takes to read a Parquet column doubles with each level. */
    private static final int DEEPEST_LISTS = 20;

    private final int formatVersion;
    private final PlanContext context;
    private int lastId;

    ColumnTypes(int formatVersion, PlanContext context) {
        this.formatVersion = formatVersion;
        this.context = context;
    }

    Schema declared(List<ColumnDefinition> columns, List<Name> primaryKey) {
        return schema(struct(columns, "").fields(), primaryKey);
    }

    Schema ofQuery(List<Analyzer.Column> columns, int offset, List<Name> primaryKey) {
        List<ColumnDefinition> definitions = columns.stream()
                .map(column -> new ColumnDefinition(
                        new Identifier(column.name(), offset),
                        StatementParser.parseType(column.type()),
                        false,
                        Optional.empty(),
                        Optional.empty()))
                .toList();
        try {
            return declared(definitions, primaryKey);
        } catch (GrowlerException e) {
            // Its offset may be one within a type that DuckDB printed.
            throw new GrowlerException(e.state(), e.getMessage(), e).at(offset);
        }
    }

    Types.NestedField field(ColumnDefinition column, String prefix) {
        String name = prefix + column.name().text();
        Type type = type(column.type(), name);
        Types.NestedField.Builder field = Types.NestedField.optional(
                        column.name().text())
                .withId(++lastId)
                .ofType(type)
                .isOptional(!column.required() && !(column.generation().orElse(null) instanceof Generation.Identity));
        column.comment().ifPresent(field::withDoc);
        column.defaultValue()
                .flatMap(text -> defaultValue(text, type, name, !prefix.isEmpty()))
                .ifPresent(field::withWriteDefault);
        return field.build();
    }

    Type type(TypeName type, String column) {
        if (listDepth(type) > DEEPEST_LISTS) {
            throw new GrowlerException(
                            SqlState.TOO_COMPLEX,
                            "Column %s is past the limit of %d levels of lists and maps"
                                    .formatted(column, DEEPEST_LISTS))
                    .at(type.offset());
        }
        if (type instanceof TypeName.ListOf list) {
            Type element = type(list.element(), column);
            return list.elementRequired()
                    ? Types.ListType.ofRequired(++lastId, element)
                    : Types.ListType.ofOptional(++lastId, element);
        }
        if (type instanceof TypeName.MapOf map) {
            Type key = type(map.key(), column);
            Type value = type(map.value(), column);
            lastId += 2;
            return map.valueRequired()
                    ? Types.MapType.ofRequired(lastId - 1, lastId, key, value)
                    : Types.MapType.ofOptional(lastId - 1, lastId, key, value);
        }
        try {
            return type instanceof TypeName.StructOf struct
                    ? struct(struct.fields(), column + ".")
                    : PrimitiveTypes.of((TypeName.Simple) type, formatVersion, column);
        } catch (GrowlerException e) {
            throw e.at(type.offset());
        }
    }

    /** The default that Iceberg itself is to store, if any. */
    Optional<Literal<?>> defaultValue(Span text, Type type, String column, boolean isNested) {
        return Defaults.literal(text, type, column, isNested, formatVersion, context);
    }

    private static int listDepth(TypeName type) {
        if (type instanceof TypeName.ListOf list) {
            return 1 + listDepth(list.element());
        } else if (type instanceof TypeName.MapOf map) {
            return 1 + Math.max(listDepth(map.key()), listDepth(map.value()));
        } else if (type instanceof TypeName.StructOf struct) {
            return struct.fields().stream()
                    .mapToInt(field -> listDepth(field.type()))
                    .max()
                    .orElse(0);
        }
        return 0;
    }

    private Types.StructType struct(List<ColumnDefinition> columns, String prefix) {
        if (columns.isEmpty()) {
            throw new GrowlerException(SqlState.INVALID_DEFINITION, "A table or struct needs at least one column");
        }
        checkDistinct(columns.stream().map(ColumnDefinition::name).toList(), prefix);
        return Types.StructType.of(
                columns.stream().map(column -> field(column, prefix)).toList());
    }

    static void checkDistinct(List<Identifier> names, String prefix) {
        var seen = new HashSet<String>();
        for (Identifier name : names) {
            if (!seen.add(Names.fold(name.text()))) {
                throw new GrowlerException(
                                SqlState.INVALID_DEFINITION, "There are two columns called " + prefix + name.text())
                        .at(name.offset());
            }
            checkName(name);
        }
    }

    static void checkName(Identifier name) {
        if (Names.fold(name.text()).startsWith(RowAddress.HIDDEN)) {
            throw new GrowlerException(
                            SqlState.INVALID_NAME, "Names that start with " + RowAddress.HIDDEN + " are reserved")
                    .at(name.offset());
        }
    }

    /** The columns of a primary key are NOT NULL, whether they say so or not. */
    private static Schema schema(List<Types.NestedField> columns, List<Name> primaryKey) {
        try {
            var plain = new Schema(columns);
            primaryKey.stream()
                    .filter(name -> Columns.path(plain, name).size() > 1)
                    .findFirst()
                    .ifPresent(name -> {
                        throw new GrowlerException(
                                        SqlState.NOT_SUPPORTED,
                                        "A nested field can join the primary key only once the table exists. Use ALTER TABLE ... ADD PRIMARY KEY")
                                .at(name.offset());
                    });
            Set<Integer> key = primaryKey.stream()
                    .map(name -> Columns.path(plain, name).get(0).fieldId())
                    .collect(Collectors.toSet());
            return new Schema(
                    columns.stream()
                            .map(column -> key.contains(column.fieldId()) ? column.asRequired() : column)
                            .toList(),
                    key);
        } catch (IllegalArgumentException | ValidationException e) {
            throw new GrowlerException(SqlState.INVALID_DEFINITION, requireNonNull(e.getMessage()), e);
        }
    }
}
