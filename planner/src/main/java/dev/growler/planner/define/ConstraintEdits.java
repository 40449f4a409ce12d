package dev.growler.planner.define;

import dev.growler.catalog.table.RuleProperties;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TableConstraint;
import dev.growler.planner.context.Columns;
import dev.growler.planner.context.Scope;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.read.RuleAudit;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.ConstraintJson;
import dev.growler.planner.rules.StoredExpression;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** Adds constraints to a table, and drops them. */
record ConstraintEdits(TableEditor editor, PlanContext context) {
    /** For a table that starts without rows, and whose schema has its primary key already. */
    void declare(TableConstraint declared) {
        Constraint constraint = resolve(declared);
        if (declared.kind() != TableConstraint.Kind.PRIMARY_KEY
                || declared.name().isPresent()
                || !declared.enforced()) {
            store(constraint);
        }
    }

    /** All branches share a table's constraints, so the rows of each are checked. */
    void add(TableConstraint declared) {
        if (declared.kind() == TableConstraint.Kind.PRIMARY_KEY) {
            new ColumnEdits(editor, context).setKey(declared.columns());
        }
        Constraint constraint = resolve(declared);
        if (rules().enforces(constraint)) {
            editor.base()
                    .branches()
                    .forEach(branch -> new RuleAudit(
                                    ScanPlanner.plan(branch, Expressions.alwaysTrue(), false),
                                    rules(),
                                    context.lookup())
                            .of(constraint)
                            .ifPresent(finding -> {
                                throw finding.refusing("add the constraint").at(declared.offset());
                            }));
        }
        store(constraint);
    }

    void drop(Identifier name, boolean ifExists) {
        Optional<Constraint> found = Names.find(name.text(), constraints(), Constraint::name);
        if (found.isEmpty() && !ifExists) {
            List<String> names = constraints().stream().map(Constraint::name).toList();
            throw new GrowlerException(
                            SqlState.UNKNOWN_OBJECT,
                            "The table has no constraint %s%s"
                                    .formatted(
                                            name.text(), names.isEmpty() ? "" : ". It has " + String.join(", ", names)))
                    .at(name.offset());
        }
        found.ifPresent(constraint -> {
            if (constraint.kind() == TableConstraint.Kind.PRIMARY_KEY) {
                new ColumnEdits(editor, context).setKey(List.of());
            } else {
                remove(constraint);
            }
        });
    }

    /** Comes before the identifier fields change. */
    void forgetPrimaryKey() {
        constraints().stream()
                .filter(constraint -> constraint.kind() == TableConstraint.Kind.PRIMARY_KEY)
                .forEach(this::remove);
    }

    /** Comes before the fields with these ids are dropped, and drops what is about them alone. Gives a constraint on other fields too. */
    Optional<Constraint> dropWith(Set<Integer> ids) {
        constraints().stream()
                .filter(constraint -> !constraint.columns().isEmpty() && ids.containsAll(constraint.columns()))
                .forEach(this::remove);
        return constraints().stream()
                .filter(constraint -> !Collections.disjoint(constraint.columns(), ids))
                .findFirst();
    }

    private Constraint resolve(TableConstraint declared) {
        Schema schema = editor.metadata().schema();
        Optional<StoredExpression> condition = declared.condition()
                .map(text -> new RuleExpressions(table(), schema, context).store(text, RuleExpressions.Use.CHECK));
        List<Integer> columns =
                condition.map(StoredExpression::fields).orElseGet(() -> keyFields(schema, declared.columns()));
        return new Constraint(
                declared.kind(),
                name(declared, columns),
                columns,
                condition,
                declared.reference().map(reference -> reference(declared, reference)),
                declared.enforced(),
                editor.metadata().snapshots().isEmpty()
                        ? OptionalLong.empty()
                        : OptionalLong.of(editor.metadata().lastSequenceNumber()));
    }

    private static List<Integer> keyFields(Schema schema, List<Name> names) {
        var ids = new LinkedHashSet<Integer>();
        for (Name name : names) {
            List<Types.NestedField> path = Columns.path(schema, name);
            Types.NestedField field = path.get(path.size() - 1);
            if (!field.type().isPrimitiveType() || !ids.add(field.fieldId())) {
                throw refusal(
                        "Cannot put %s into a key: %s"
                                .formatted(
                                        name,
                                        field.type().isPrimitiveType()
                                                ? "it is named twice"
                                                : "its type is not a simple one"),
                        name.offset());
            }
        }
        return List.copyOf(ids);
    }

    private String name(TableConstraint declared, List<Integer> columns) {
        Set<String> taken = constraints().stream()
                .filter(other -> other.kind() != TableConstraint.Kind.PRIMARY_KEY || declared.kind() != other.kind())
                .map(other -> Names.fold(other.name()))
                .collect(Collectors.toSet());
        if (declared.name().isPresent()) {
            Identifier given = declared.name().get();
            if (taken.contains(Names.fold(given.text()))) {
                throw new GrowlerException(
                                SqlState.ALREADY_EXISTS, "The table already has a constraint " + given.text())
                        .at(given.offset());
            }
            return given.text();
        }
        String usual = Constraint.usualName(
                declared.kind(),
                table(),
                columns.stream()
                        .map(id -> editor.metadata().schema().findField(id).name())
                        .toList());
        return IntStream.iterate(0, number -> number + 1)
                .mapToObj(number -> usual + (number == 0 ? "" : number))
                .filter(name -> !taken.contains(Names.fold(name)))
                .findFirst()
                .orElseThrow();
    }

    private Constraint.Reference reference(TableConstraint declared, TableConstraint.Reference reference) {
        Name name = reference.table();
        if (declared.enforced()) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "A FOREIGN KEY cannot be enforced. End it with NOT ENFORCED to record it for BI tools, and check it with ASSERT")
                    .at(declared.offset());
        }
        boolean isOwn = Names.match(name.last(), table())
                && context.scope()
                        .findSchemaOf(name.parts())
                        .equals(Optional.of(editor.base().id().namespace()));
        TableVersion parent =
                isOwn ? editor.base().under(editor.metadata()) : context.scope().table(name);
        List<Integer> columns = reference.columns().isEmpty()
                ? parent.schema().identifierFieldIds().stream().sorted().toList()
                : keyFields(parent.schema(), reference.columns());
        if (columns.size() != declared.columns().size()) {
            throw refusal(
                    "The FOREIGN KEY has %s, but refers to %d of table %s. Name them after the table"
                            .formatted(Words.count(declared.columns().size(), "column"), columns.size(), name),
                    name.offset());
        }
        return new Constraint.Reference(String.valueOf(parent.metadata().uuid()), Scope.path(parent.id()), columns);
    }

    private void store(Constraint constraint) {
        editor.setProperty(
                RuleProperties.CONSTRAINT + constraint.name(), Optional.of(ConstraintJson.write(constraint)));
        UntypedFields.keepAsTheyAre(constraint.columns(), editor);
    }

    private void remove(Constraint constraint) {
        editor.setProperty(RuleProperties.CONSTRAINT + constraint.name(), Optional.empty());
    }

    private List<Constraint> constraints() {
        return rules().constraints(table());
    }

    private TableRules rules() {
        return TableRules.of(editor.metadata());
    }

    private String table() {
        return editor.base().id().name();
    }

    private static GrowlerException refusal(String message, int offset) {
        return new GrowlerException(SqlState.INVALID_DEFINITION, message).at(offset);
    }
}
