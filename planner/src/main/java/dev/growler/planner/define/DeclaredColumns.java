package dev.growler.planner.define;

import dev.growler.common.Sql;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.Generation;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.StoredRoutine;
import dev.growler.planner.plan.Read;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Gives declared columns the types that they do not spell out: those of the user's own types, and of generated columns. */
record DeclaredColumns(String table, int formatVersion, PlanContext context) {
    /** The columns, which join those that the table has already. */
    List<ColumnDefinition> resolve(List<ColumnDefinition> columns, List<Types.NestedField> existing) {
        var resolved = new ArrayList<>(columns.stream()
                .map(column -> isUntyped(column) ? column : column.withType(resolve(column.type())))
                .toList());
        var known = new ArrayList<>(existing);
        if (columns.stream().anyMatch(DeclaredColumns::isUntyped)) {
            var types = new ColumnTypes(formatVersion, context);
            resolved.stream()
                    .filter(column -> !isUntyped(column))
                    .forEach(column -> known.add(types.field(column, "")));
            resolved.replaceAll(column -> {
                if (!isUntyped(column)) {
                    return column;
                }
                Span expression = ((Generation.Computed) column.generation().orElseThrow()).expression();
                var schema = new Schema(
                        TypeUtil.assignFreshIds(Types.StructType.of(known), new AtomicInteger()::incrementAndGet)
                                .asStructType()
                                .fields());
                ColumnDefinition typed =
                        column.withType(new RuleExpressions(table, schema, context).typeOf(expression));
                known.add(types.field(typed, ""));
                return typed;
            });
        }
        return resolved;
    }

    TypeName resolve(TypeName type) {
        if (type instanceof TypeName.ListOf list) {
            return new TypeName.ListOf(resolve(list.element()), list.elementRequired(), list.offset());
        } else if (type instanceof TypeName.MapOf map) {
            return new TypeName.MapOf(resolve(map.key()), resolve(map.value()), map.valueRequired(), map.offset());
        } else if (type instanceof TypeName.StructOf struct) {
            return new TypeName.StructOf(
                    struct.fields().stream()
                            .map(field -> field.withType(resolve(field.type())))
                            .toList(),
                    struct.offset());
        }
        var simple = (TypeName.Simple) type;
        return SourceTypes.primitive(simple).isPresent()
                ? type
                : definitionOf(List.of(simple.name().split("\\.", -1)))
                        .map(StatementParser::parseType)
                        .orElse(type);
    }

    /** The connection's types hide the stored ones. */
    private Optional<String> definitionOf(List<String> name) {
        Sql ofConnection = Sql.of(
                "SELECT 1 FROM duckdb_types() WHERE NOT internal AND lower(type_name) = lower(?)",
                Sql.string(name.get(0)));
        return name.size() == 1
                        && context.analyzer().hasDefinitions()
                        && !context.analyzer().evaluate(ofConnection).isEmpty()
                ? Optional.of(context.analyzer()
                        .describe(Read.of(Sql.of("SELECT CAST(NULL AS ?)", Sql.name(name))))
                        .get(0)
                        .type())
                : context.scope()
                        .findRoutine(name)
                        .filter(routine -> routine.kind() == RoutineKind.TYPE)
                        .map(StoredRoutine::type);
    }

    private static boolean isUntyped(ColumnDefinition column) {
        return column.generation().orElse(null) instanceof Generation.Computed computed && !computed.hasType();
    }
}
