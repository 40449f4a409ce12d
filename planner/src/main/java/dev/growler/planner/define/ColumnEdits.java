package dev.growler.planner.define;

import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Columns;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.RuleAudit;
import dev.growler.planner.rules.RowRules;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.rules.TypeText;
import dev.growler.planner.statement.PlanContext;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Changes to a table's columns and nested fields. */
final class ColumnEdits {
    private final TableEditor editor;
    private final PlanContext context;

    ColumnEdits(TableEditor editor, PlanContext context) {
        this.editor = editor;
        this.context = context;
    }

    /** Tells whether it has added the column. If the stored rows are going to be filled in, it is optional until then. */
    boolean add(AlterTable.NewColumn column, boolean ifNotExists) {
        Name path = column.path();
        List<String> parentParts = path.parts().subList(0, path.parts().size() - 1);
        Optional<Types.NestedField> parent =
                parentParts.isEmpty() ? Optional.empty() : Optional.of(struct(new Name(parentParts, path.offset())));
        Types.StructType siblings =
                parent.map(field -> field.type().asStructType()).orElse(schema().asStruct());
        if (ifNotExists && Columns.find(siblings, path.last()).isPresent()) {
            return false;
        }
        checkFree(siblings, column.definition().name(), Optional.empty());
        String parentName = parent.map(this::nameOf).orElse(null);
        ColumnDefinition definition = declared()
                .resolve(List.of(column.definition()), schema().columns())
                .get(0);
        Nanoseconds.checkDeclared(
                path.toString(), definition.type(), editor.metadata().formatVersion());
        Types.NestedField field = types().field(definition, parentName == null ? "" : parentName + ".");
        UpdateSchema update = editor.table().updateSchema();
        if (field.isOptional() || needsFilling(definition, field)) {
            update.addColumn(parentName, field.name(), field.type(), field.doc(), field.writeDefaultLiteral());
        } else if (field.writeDefault() != null || editor.metadata().snapshots().isEmpty()) {
            update.allowIncompatibleChanges()
                    .addRequiredColumn(
                            parentName, field.name(), field.type(), field.doc(), field.writeDefaultLiteral());
        } else {
            throw refusal(
                    path,
                    "add",
                    "the stored rows would have NULL in it. Add it without NOT NULL, fill it, and then SET NOT NULL");
        }
        update.commit();
        column.position().ifPresent(position -> move(path, position));
        new ColumnRuleEdits(editor, context).declare(definition, field(path));
        return true;
    }

    /** Whether the stored rows would lack a value that the definition gives them. Iceberg supplies only a default of its own. */
    boolean needsFilling(ColumnDefinition definition, Types.NestedField field) {
        return !editor.base().branches().isEmpty()
                && (definition.generation().isPresent()
                        || (field.writeDefault() == null
                                && definition
                                        .defaultValue()
                                        .filter(text -> !Defaults.isNull(text, context))
                                        .isPresent()));
    }

    void drop(Name name, boolean ifExists) {
        if (ifExists && Columns.findNested(schema(), name).isEmpty()) {
            return;
        }
        List<Types.NestedField> path = Columns.nested(schema(), name);
        Types.NestedField field = path.get(path.size() - 1);
        if (siblings(path, name, "drop").fields().size() == 1) {
            throw refusal(name, "drop", "it is the only one left");
        }
        Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(field)).keySet();
        if (editor.metadata().sortOrder().fields().stream().anyMatch(sort -> ids.contains(sort.sourceId()))) {
            throw refusal(name, "drop", "the table is sorted by it. Change that first, with SET SORTED BY");
        }
        if (schema().identifierFieldIds().stream().anyMatch(ids::contains)) {
            throw refusal(name, "drop", "it is in the primary key. Change that first, with DROP PRIMARY KEY");
        }
        new ConstraintEdits(editor, context).dropWith(ids).ifPresent(constraint -> {
            throw refusal(
                    name,
                    "drop",
                    "it is in the %s. Drop that first, with DROP CONSTRAINT".formatted(constraint.label()));
        });
        new ColumnRuleEdits(editor, context).drop(ids).ifPresent(generated -> {
            throw refusal(
                    name, "drop", "the generated column %s reads it. Drop that first".formatted(generated.name()));
        });
        releaseSpecs(ids, name);
        editor.table().updateSchema().deleteColumn(nameOf(field)).commit();
    }

    void rename(Name name, Identifier newName) {
        List<Types.NestedField> path = Columns.nested(schema(), name);
        Types.NestedField field = path.get(path.size() - 1);
        Types.StructType siblings = siblings(path, name, "rename");
        if (!Names.match(field.name(), newName.text())) {
            checkFree(siblings, newName, Optional.of(field.fieldId()));
        }
        editor.table()
                .updateSchema()
                .renameColumn(nameOf(field), newName.text())
                .commit();
    }

    void alter(Name name, AlterTable.Change change) {
        Types.NestedField field = field(name);
        String column = nameOf(field);
        UpdateSchema update = editor.table().updateSchema();
        change.accept(new AlterTable.ChangeVisitor<Runnable>() {
                    @Override
                    public Runnable visit(AlterTable.SetType set) {
                        return () -> retype(name, field, declared().resolve(set.type()));
                    }

                    @Override
                    public Runnable visit(AlterTable.SetRequired set) {
                        return set.required() ? () -> require(name) : update.makeColumnOptional(column)::commit;
                    }

                    @Override
                    public Runnable visit(AlterTable.SetDefault set) {
                        return () -> {
                            boolean isNested = name.parts().size() > 1;
                            update.updateColumnDefault(
                                    column,
                                    set.value()
                                            .flatMap(text -> types().defaultValue(text, field.type(), column, isNested))
                                            .orElse(null));
                            if (field.writeDefault() != null
                                    || editor.metadata().formatVersion() >= 3) {
                                update.commit();
                            }
                            new ColumnRuleEdits(editor, context).setDefault(field(name), set.value());
                        };
                    }

                    @Override
                    public Runnable visit(AlterTable.SetComment set) {
                        return update.updateColumnDoc(column, set.comment().orElse(null))::commit;
                    }

                    @Override
                    public Runnable visit(AlterTable.Move move) {
                        return () -> move(name, move.position());
                    }
                })
                .run();
    }

    void setKey(List<Name> names) {
        new ConstraintEdits(editor, context).forgetPrimaryKey();
        names.forEach(this::require);
        editor.table()
                .updateSchema()
                .setIdentifierFields(
                        names.stream().map(name -> nameOf(field(name))).toList())
                .commit();
    }

    void dropFromKey(List<Name> names) {
        new ConstraintEdits(editor, context).forgetPrimaryKey();
        var key = new HashSet<>(schema().identifierFieldNames());
        for (Name name : names) {
            if (!key.remove(nameOf(field(name)))) {
                throw new GrowlerException(SqlState.INVALID_DEFINITION, "Column " + name + " is not in the primary key")
                        .at(name.offset());
            }
        }
        editor.table().updateSchema().setIdentifierFields(key).commit();
    }

    private void retype(Name name, Types.NestedField field, TypeName type) {
        Nanoseconds.checkDeclared(nameOf(field), type, editor.metadata().formatVersion());
        widen(name, field, types().type(type, nameOf(field)));
        new ColumnRuleEdits(editor, context).setType(type, field(name));
        var rules = TableRules.of(editor.metadata());
        Types.NestedField column = Columns.nested(schema(), name).get(0);
        boolean changesRules = !field(name).type().equals(field.type()) && rules.computesWith(column);
        if (!changesRules && rules.declaredType(field(name)).isEmpty()) {
            return;
        }
        for (TableVersion branch : editor.base().branches()) {
            var audit = RuleAudit.of(branch.under(editor.metadata()), context.lookup());
            (changesRules ? audit.ofRows() : audit.ofDeclaredType(column)).ifPresent(finding -> {
                throw finding.refusing("change the type of column " + name);
            });
        }
    }

    private void widen(Name name, Types.NestedField field, Type type) {
        if (!field.type().isPrimitiveType()
                || !type.isPrimitiveType()
                || !TypeUtil.isPromotionAllowed(field.type(), type.asPrimitiveType())) {
            throw refusal(
                    name,
                    "change the type of",
                    "%s cannot become %s. Iceberg only widens INTEGER to BIGINT, FLOAT to DOUBLE, and a decimal's precision"
                            .formatted(TypeText.of(field.type()), TypeText.of(type)));
        }
        editor.table()
                .updateSchema()
                .updateColumn(nameOf(field), type.asPrimitiveType())
                .commit();
    }

    /** Iceberg would take our word for it, so the rows of every branch are checked. */
    void require(Name name) {
        Types.NestedField field = field(name);
        if (field.isRequired()) {
            return;
        }
        editor.table()
                .updateSchema()
                .allowIncompatibleChanges()
                .requireColumn(nameOf(field))
                .commit();
        Types.NestedField column =
                FieldPaths.of(schema().asStruct(), field.fieldId()).get(0);
        Sql broken = RowRules.lacksRequired(column, Sql.name(column.name()));
        if (anyBranchHas(editor.base(), broken, context)) {
            throw new GrowlerException(
                            SqlState.NOT_NULL_VIOLATION, "Cannot make column " + name + " NOT NULL: it holds NULL")
                    .at(name.offset());
        }
    }

    /** Whether a row meets a condition on any branch. All of them share the table's columns. */
    static boolean anyBranchHas(TableVersion table, Sql condition, PlanContext context) {
        return table.branches().stream()
                .map(branch -> context.reads().hidden(new Contents.Stored(branch, false)))
                .anyMatch(rows ->
                        "true".equals(context.evaluate(Sql.of("EXISTS (FROM ? WHERE ?)", rows.name(), condition))));
    }

    private void move(Name name, AlterTable.Position position) {
        List<Types.NestedField> path = Columns.nested(schema(), name);
        String column = nameOf(path.get(path.size() - 1));
        UpdateSchema update = editor.table().updateSchema();
        if (position instanceof AlterTable.After after) {
            update.moveAfter(
                            column,
                            nameOf(Columns.column(
                                    new Schema(siblings(path, name, "move").fields()), after.sibling())))
                    .commit();
        } else {
            update.moveFirst(column).commit();
        }
    }

    /** Engines fail on a layout whose source is gone. One that no snapshot uses any more can go with the column. */
    private void releaseSpecs(Set<Integer> ids, Name name) {
        TableMetadata table = editor.metadata();
        Set<Integer> specs = table.specs().stream()
                .filter(spec -> spec.fields().stream().anyMatch(field -> ids.contains(field.sourceId())))
                .map(PartitionSpec::specId)
                .collect(Collectors.toSet());
        if (specs.isEmpty()) {
            return;
        }
        if (specs.contains(table.defaultSpecId())) {
            throw refusal(name, "drop", "it is a partition source");
        }
        if (table.snapshots().stream()
                .flatMap(snapshot -> snapshot.allManifests(editor.base().io()).stream())
                .anyMatch(manifest -> specs.contains(manifest.partitionSpecId()))) {
            throw refusal(
                    name,
                    "drop",
                    "files of an earlier layout are partitioned by it, and a snapshot still has them. Copy the other columns to a new table");
        }
        editor.edit(builder -> {
            new MetadataUpdate.RemovePartitionSpecs(specs).applyTo(builder);
            return builder;
        });
    }

    /** The struct that a name leads to, perhaps as a list's element or a map's value. */
    private Types.NestedField struct(Name name) {
        Types.NestedField field = field(name);
        if (field.type().isListType() || field.type().isMapType()) {
            List<Types.NestedField> inner = field.type().asNestedType().fields();
            field = inner.get(inner.size() - 1);
        }
        if (!field.type().isStructType()) {
            throw refusal(name, "add a field to", "it is not a struct");
        }
        return field;
    }

    private Types.StructType siblings(List<Types.NestedField> path, Name name, String verb) {
        Type parent = path.size() == 1
                ? schema().asStruct()
                : path.get(path.size() - 2).type();
        if (!parent.isStructType()) {
            throw refusal(name, verb, "it is a fixed part of a list or a map");
        }
        return parent.asStructType();
    }

    /** A column may have a partition field's name only if that field is its identity. */
    private void checkFree(Types.StructType siblings, Identifier name, Optional<Integer> column) {
        boolean isPartitionName = editor.metadata().specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .anyMatch(field -> field.name().equals(name.text())
                        && !(field.transform().isIdentity() && column.equals(Optional.of(field.sourceId()))));
        if (isPartitionName
                && siblings.equals(schema().asStruct())
                && Columns.find(siblings, name.text()).isEmpty()) {
            throw new GrowlerException(
                            SqlState.ALREADY_EXISTS,
                            "There is already a partition field called %s, in this layout or an earlier one. Choose another name"
                                    .formatted(name.text()))
                    .at(name.offset());
        }
        ColumnTypes.checkName(name);
        if (Columns.find(siblings, name.text()).isPresent()) {
            throw new GrowlerException(SqlState.ALREADY_EXISTS, "There is already a column " + name.text())
                    .at(name.offset());
        }
    }

    Types.NestedField field(Name name) {
        List<Types.NestedField> path = Columns.nested(schema(), name);
        return path.get(path.size() - 1);
    }

    private String nameOf(Types.NestedField field) {
        return schema().findColumnName(field.fieldId());
    }

    private Schema schema() {
        return editor.metadata().schema();
    }

    private DeclaredColumns declared() {
        return new DeclaredColumns(editor.base().id().name(), editor.metadata().formatVersion(), context);
    }

    private ColumnTypes types() {
        return new ColumnTypes(editor.metadata().formatVersion(), context);
    }

    private static GrowlerException refusal(Name name, String verb, String reason) {
        return new GrowlerException(
                        SqlState.INVALID_DEFINITION, "Cannot %s column %s: %s".formatted(verb, name, reason))
                .at(name.offset());
    }
}
