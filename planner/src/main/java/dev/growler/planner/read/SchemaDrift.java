package dev.growler.planner.read;

import dev.growler.catalog.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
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

    /** CREATE OR REPLACE keeps a column's id whatever its new type, and a branch may still hold the old values. */
    public static void checkReadable(TableVersion table) {
        Snapshot snapshot = table.snapshot();
        Schema written = snapshot == null ? table.schema() : table.at(snapshot).schema();
        if (snapshot == null || written.schemaId() == table.schema().schemaId()) {
            return;
        }
        TypeUtil.indexById(table.schema().asStruct()).forEach((id, field) -> {
            Type stored = written.findType(id);
            if (stored != null && !widens(stored, field.type())) {
                throw new GrowlerException(
                        SqlState.TYPE_MISMATCH,
                        "Cannot use snapshot %d of table %s under its later columns: %s had the type %s then. Read it by its id, or by a tag"
                                .formatted(snapshot.snapshotId(), table.id(), field.name(), stored));
            }
        });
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
                    && (predicate.op() != Expression.Operation.IS_NULL
                            || latest.isOptional()
                            || neverHeldNull(table, read.fieldId()));
            return holds
                    ? renamed(predicate, table.metadata().schema().findColumnName(read.fieldId()))
                    : Expressions.alwaysTrue();
        }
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
