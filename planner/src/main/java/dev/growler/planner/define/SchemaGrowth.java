package dev.growler.planner.define;

import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Changes a table's columns so that they take a source: adds fields, widens types, and types what had no type. */
public final class SchemaGrowth {
    private final TableVersion table;
    private final Schema schema;
    private final TableEditor editor;
    private final ColumnTypes types;
    private final PlanContext context;

    private SchemaGrowth(TableVersion table, PlanContext context) {
        this.table = table;
        this.schema = table.schema();
        this.editor = new TableEditor(table);
        this.types = new ColumnTypes(table.metadata().formatVersion(), context);
        this.context = context;
    }

    /**
     * Gives no edit if the table fits as it is.
     *
     * @param merge whether fields may be added and widened
     * @param open those of the {@link UntypedFields} that still hold no value
     */
    public static TableFitting fit(
            TableVersion table, Map<String, TypeName> columns, boolean merge, Set<Integer> open, PlanContext context) {
        var growth = new SchemaGrowth(table, context);
        Plan.Edit plan = growth.editor.plan(0, () -> growth.grow(columns, merge, open));
        return new TableFitting(table.id(), growth.editor.metadata(), plan.edits());
    }

    private void grow(Map<String, TypeName> columns, boolean merge, Set<Integer> open) {
        var untyped = new HashSet<>(open);
        var added = new ArrayList<FieldMatch>();
        for (FieldMatch match : FieldMatch.all(columns, schema).toList()) {
            Optional<Types.NestedField> stored = match.stored();
            if (stored.isPresent() && open.contains(stored.get().fieldId())) {
                retype(match, stored.get());
                untyped.removeIf(id -> id == stored.get().fieldId() && !SourceTypes.isUntyped(match.type()));
            } else if (merge && match.parents().stream().noneMatch(parent -> open.contains(parent.fieldId()))) {
                stored.ifPresentOrElse(field -> widen(field, match.type()), () -> added.add(match));
            }
        }
        if (!added.isEmpty()) {
            UpdateSchema update = editor.table().updateSchema();
            added.forEach(match -> add(match, match.name(), null, update));
            update.commit();
        }
        Schema grown = editor.metadata().schema();
        UntypedFields.idsIn(columns, grown).stream()
                .filter(id -> schema.findField(id) == null)
                .forEach(untyped::add);
        untyped.removeIf(id -> grown.findField(id) == null);
        editor.replace(UntypedFields.listing(untyped, editor.metadata()));
    }

    private void widen(Types.NestedField field, TypeName source) {
        if (source instanceof TypeName.Simple simple) {
            SourceTypes.primitive(simple)
                    .map(type -> needed(field.type(), type))
                    .filter(type -> type.isPrimitiveType()
                            && !type.equals(field.type())
                            && TypeUtil.isPromotionAllowed(field.type(), type.asPrimitiveType()))
                    .ifPresent(type -> editor.table()
                            .updateSchema()
                            .updateColumn(schema.findColumnName(field.fieldId()), type.asPrimitiveType())
                            .commit());
        }
    }

    /** A decimal's scale cannot change, but it can get room for the source's whole digits. */
    private static Type needed(Type stored, Type source) {
        if (stored instanceof Types.DecimalType have && source instanceof Types.DecimalType given) {
            int digits = Math.max(have.precision(), given.precision() - given.scale() + have.scale());
            return Types.DecimalType.of(Math.min(PrimitiveTypes.MAX_PRECISION, digits), have.scale());
        }
        return source;
    }

    /** Iceberg turns a string into nothing else, but a field without values can be made anew in its place. */
    private void retype(FieldMatch match, Types.NestedField old) {
        boolean tellsNothing = SourceTypes.isNull(match.type())
                || (SourceTypes.isUntyped(match.type()) && old.type().isListType());
        if (tellsNothing
                || DuckTypes.of(typeOf(match))
                        .text()
                        .equals(DuckTypes.of(old.type()).text())) {
            return;
        }
        if (UntypedFields.holdsEmptyList(table, old.fieldId(), context)) {
            throw new GrowlerException(
                    SqlState.TYPE_MISMATCH,
                    "Column %s has held only empty lists, which were stored as lists of text. To give it this load's type, drop the column and load with schema_mode = 'merge'"
                            .formatted(match.dottedName()));
        }
        String name = schema.findColumnName(old.fieldId());
        UpdateSchema update = editor.table().updateSchema().deleteColumn(name);
        add(match, old.name(), old.doc(), update);
        update.commit();
        List<Types.NestedField> siblings = match.parent()
                .map(parent -> parent.type().asStructType())
                .orElse(schema.asStruct())
                .fields();
        int place = siblings.indexOf(old);
        UpdateSchema move = editor.table().updateSchema();
        (place == 0
                        ? move.moveFirst(name)
                        : move.moveAfter(
                                name,
                                schema.findColumnName(siblings.get(place - 1).fieldId())))
                .commit();
    }

    private void add(FieldMatch match, String name, @Nullable String comment, UpdateSchema update) {
        ColumnTypes.checkName(new Identifier(name, 0));
        update.addColumn(
                match.parent()
                        .map(parent -> schema.findColumnName(parent.fieldId()))
                        .orElse(null),
                name,
                typeOf(match),
                comment);
    }

    private Type typeOf(FieldMatch match) {
        return types.type(SourceTypes.storable(match.name(), match.type()).type(), match.dottedName());
    }
}
