package dev.growler.planner.read;

import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** What follows from reading a snapshot under another schema than it was written with. */
public final class SchemaDrift {
    private SchemaDrift() {}

    /**
     * Refuses a branch from before CREATE OR REPLACE whose values the table's columns no longer show. A replacement keeps a
     * column's id whatever its new type, and gives a new id to a new name.
     */
    public static void checkReadable(TableVersion table) {
        Snapshot snapshot = table.snapshot();
        if (snapshot == null
                || table.at(snapshot).schema().schemaId() == table.schema().schemaId()) {
            return;
        }
        Schema written = table.at(snapshot).schema();
        retyped(written, table.schema())
                .or(() -> missing(written, table.schema()).stream()
                        .findFirst()
                        .filter(field ->
                                table.schema().schemaId() == table.metadata().currentSchemaId()
                                        && Ancestry.isFromBeforeReplacement(table.metadata(), snapshot))
                        .map(field -> lacks(written, field)))
                .ifPresent(reason -> {
                    throw refusal(table, snapshot, reason);
                });
    }

    /** Tells of a column whose written values cannot be read as its present type. */
    public static Optional<String> retyped(Schema written, Schema present) {
        return new TreeMap<>(TypeUtil.indexById(written.asStruct()))
                .values().stream()
                        .filter(field -> present.findType(field.fieldId()) != null
                                && !widens(field.type(), present.findType(field.fieldId())))
                        .findFirst()
                        .map(field -> "%s had the type %s then"
                                .formatted(present.findColumnName(field.fieldId()), field.type()));
    }

    /** The written fields that the present columns lack, at any depth. */
    public static List<Types.NestedField> missing(Schema written, Schema present) {
        return new TreeMap<>(TypeUtil.indexById(written.asStruct()))
                .values().stream()
                        .filter(field -> present.findField(field.fieldId()) == null)
                        .toList();
    }

    /** Tells of one of the {@link #missing} fields. */
    public static String lacks(Schema written, Types.NestedField field) {
        return "the column %s that it had then is gone".formatted(written.findColumnName(field.fieldId()));
    }

    public static GrowlerException refusal(TableVersion table, Snapshot snapshot, String reason) {
        return new GrowlerException(
                SqlState.TYPE_MISMATCH,
                "Cannot use snapshot %d of table %s under its later columns: %s. Read it by its id, or by a tag. set_current_snapshot brings it back with its own columns"
                        .formatted(snapshot.snapshotId(), table.id(), reason));
    }

    /** Iceberg binds a filter to the latest schema, in which a column may have another name, or be gone. */
    static Expression toLatest(Expression filter, TableVersion table) {
        if (table.metadata().schemas().size() == 1) {
            return filter;
        } else if (filter instanceof And and) {
            return Expressions.and(toLatest(and.left(), table), toLatest(and.right(), table));
        } else if (filter instanceof Or or) {
            return Expressions.or(toLatest(or.left(), table), toLatest(or.right(), table));
        } else if (!(filter instanceof UnboundPredicate<?> predicate)) {
            return filter;
        } else {
            Types.NestedField read = table.schema().findField(predicate.ref().name());
            Types.NestedField latest = table.metadata().schema().findField(read.fieldId());
            boolean holds = latest != null
                    && latest.type().equals(read.type())
                    && !mayHaveBoundsInDays(table, latest)
                    && (predicate.op() != Expression.Operation.IS_NULL
                            || latest.isOptional()
                            || neverHeldNull(table, read.fieldId()));
            return holds
                    ? renamed(predicate, table.metadata().schema().findColumnName(read.fieldId()))
                    : Expressions.alwaysTrue();
        }
    }

    /** Version 3 lets a date become a timestamp. Older files keep their bounds in days, which Iceberg's library takes for microseconds. */
    private static boolean mayHaveBoundsInDays(TableVersion table, Types.NestedField column) {
        return table.metadata().formatVersion() >= 3
                && column.type().typeId() != Type.TypeID.DATE
                && table.metadata().schemas().stream()
                        .anyMatch(schema -> Types.DateType.get().equals(schema.findType(column.fieldId())));
    }

    /** Iceberg takes IS NULL of a required column for false, but a branch can go back to when it was not. */
    private static boolean neverHeldNull(TableVersion table, int id) {
        return table.metadata().schemas().stream()
                .map(schema -> schema.findField(id))
                .allMatch(field -> field != null && field.isRequired());
    }

    private static boolean widens(Type from, Type to) {
        return from.typeId() == Type.TypeID.UNKNOWN
                || (to.isPrimitiveType()
                        ? TypeUtil.isPromotionAllowed(from, to.asPrimitiveType())
                        : from.typeId() == to.typeId());
    }

    private static Expression renamed(UnboundPredicate<?> predicate, String name) {
        if (predicate.literals() == null) {
            return Expressions.predicate(predicate.op(), name);
        }
        return predicate.literals().size() == 1
                ? Expressions.predicate(
                        predicate.op(), name, predicate.literals().get(0))
                : Expressions.predicate(
                        predicate.op(),
                        name,
                        predicate.literals().stream().map(Literal::value).toList());
    }
}
