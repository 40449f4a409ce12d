package dev.growler.planner.define;

import dev.growler.catalog.table.RuleProperties.Aspect;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.Generation;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.rules.DeclaredType;
import dev.growler.planner.rules.IdentityColumn;
import dev.growler.planner.rules.StoredExpression;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Changes the properties that hold the defaults, generation and declared types of a table's columns. */
record ColumnRuleEdits(TableEditor editor, PlanContext context) {
    /** Records what the definition of a field, which the table has by now, says beyond Iceberg's schema. */
    void declare(ColumnDefinition definition, Types.NestedField field) {
        setType(definition.type(), field);
        definition.defaultValue().ifPresent(text -> setDefault(field, Optional.of(text)));
        definition
                .generation()
                .ifPresent(generation ->
                        generate(field, generation, definition.name().offset()));
    }

    void setType(TypeName type, Types.NestedField field) {
        if (type instanceof TypeName.Simple simple) {
            set(Aspect.TYPE, field.fieldId(), DeclaredType.of(simple).map(DeclaredType::text));
            return;
        }
        List<TypeName> parts = type instanceof TypeName.ListOf list
                ? List.of(list.element())
                : type instanceof TypeName.MapOf map
                        ? List.of(map.key(), map.value())
                        : ((TypeName.StructOf) type)
                                .fields().stream().map(ColumnDefinition::type).toList();
        for (int i = 0; i < parts.size(); i++) {
            setType(parts.get(i), field.type().asNestedType().fields().get(i));
        }
    }

    /** The field has whatever default Iceberg itself can store by now. */
    void setDefault(Types.NestedField field, Optional<Span> value) {
        if (rules().generationClause(field).isPresent()) {
            throw new GrowlerException(
                    SqlState.INVALID_DEFINITION, "Column " + field.name() + " is generated, and so has no DEFAULT");
        }
        set(
                Aspect.DEFAULT,
                field.fieldId(),
                value.filter(any -> field.writeDefault() == null)
                        .flatMap(text -> Defaults.text(text, field, expressions(), context)));
    }

    /** Comes before the fields with these ids are dropped. Gives a generated column that still reads one of them. */
    Optional<Types.NestedField> drop(Set<Integer> ids) {
        ids.forEach(id -> Stream.of(Aspect.values()).forEach(aspect -> set(aspect, id, Optional.empty())));
        return rules().schema().columns().stream()
                .filter(column -> rules().generation(column).stream()
                        .flatMap(expression -> expression.fields().stream())
                        .anyMatch(ids::contains))
                .findFirst();
    }

    private void generate(Types.NestedField column, Generation generation, int offset) {
        boolean isWhole =
                column.type().typeId() == Type.TypeID.INTEGER || column.type().typeId() == Type.TypeID.LONG;
        if (rules().schema().asStruct().field(column.fieldId()) == null
                || (generation instanceof Generation.Identity && !isWhole)) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION,
                            "Cannot generate %s: a nested field is never generated, and an identity column must be an INTEGER or a BIGINT"
                                    .formatted(column.name()))
                    .at(offset);
        }
        if (generation instanceof Generation.Identity identity) {
            set(
                    Aspect.IDENTITY,
                    column.fieldId(),
                    Optional.of(new IdentityColumn(
                                    identity.always(), identity.start(), identity.step(), OptionalLong.empty())
                            .clause()));
            return;
        }
        StoredExpression expression =
                expressions().storeGenerated(((Generation.Computed) generation).expression(), column.type());
        set(Aspect.GENERATED, column.fieldId(), Optional.of(expression.text()));
        UntypedFields.keepAsTheyAre(
                rules().sourcesOf(List.of(column.fieldId())).stream()
                        .flatMap(source -> TypeUtil.indexById(Types.StructType.of(source)).keySet().stream())
                        .toList(),
                editor);
    }

    private void set(Aspect aspect, int fieldId, Optional<String> value) {
        editor.setProperty(aspect.key(fieldId), value);
    }

    private TableRules rules() {
        return TableRules.of(editor.metadata());
    }

    private RuleExpressions expressions() {
        return new RuleExpressions(editor.base().id().name(), editor.metadata().schema(), context);
    }
}
