package dev.growler.planner.show;

import dev.growler.catalog.types.FieldPaths;
import dev.growler.catalog.types.TransformKind;
import dev.growler.planner.layout.Terms;
import dev.growler.planner.text.NameText;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Types;

/** A partition or sort term as a user would write it. */
final class TermText {
    private TermText() {}

    static String of(Schema schema, Transform<?, ?> transform, int sourceId) {
        String column =
                NameText.of(FieldPaths.of(schema.asStruct(), sourceId).stream().map(Types.NestedField::name));
        if (transform instanceof UnknownTransform) {
            return transform + "(" + column + ")";
        }
        TransformKind kind = TransformKind.of(transform);
        if (kind == TransformKind.IDENTITY) {
            return column;
        }
        return kind.sqlName() + "(" + (kind.takesArgument() ? TransformKind.argument(transform) + ", " : "") + column
                + ")";
    }

    static String of(Schema schema, PartitionField field) {
        String term = of(schema, field.transform(), field.sourceId());
        String usual = Terms.fieldName(TransformKind.of(field.transform()), schema.findColumnName(field.sourceId()));
        return field.name().equals(usual) ? term : term + " AS " + NameText.of(field.name());
    }

    static String of(Schema schema, SortField field) {
        boolean descending = field.direction() == SortDirection.DESC;
        boolean nullsFirst = field.nullOrder() == NullOrder.NULLS_FIRST;
        String nulls = nullsFirst ? " NULLS FIRST" : " NULLS LAST";
        return of(schema, field.transform(), field.sourceId())
                + (descending ? " DESC" : "")
                + (nullsFirst == descending ? nulls : "");
    }
}
