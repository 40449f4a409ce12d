package dev.growler.planner.layout;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.FieldPaths;
import dev.growler.catalog.types.TransformKind;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.SortKey;
import dev.growler.parser.ast.TransformCall;
import dev.growler.planner.context.Columns;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderBuilder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;

/** Turns the terms of PARTITIONED BY and SORTED BY into Iceberg's partition specs and sort orders. */
public final class Terms {
    /** A transform that suits its column, which has Iceberg's dotted name. */
    record Term(TransformKind kind, int argument, String column) {
        Transform<?, ?> transform() {
            return Transforms.fromString(kind.sqlName() + (kind.takesArgument() ? "[" + argument + "]" : ""));
        }

        UnboundTerm<?> unbound() {
            return kind == TransformKind.IDENTITY
                    ? Expressions.ref(column)
                    : Expressions.transform(column, transform());
        }
    }

    private Terms() {}

    /** The name that Iceberg gives a partition field of a new table. */
    public static String fieldName(TransformKind kind, String column) {
        return switch (kind) {
            case IDENTITY -> column;
            case TRUNCATE -> column + "_trunc";
            case VOID -> column + "_null";
            default -> column + "_" + kind.sqlName();
        };
    }

    /** A table's partition or sort field, as it would be written. */
    public static TransformCall call(
            Schema schema, Transform<?, ?> transform, int sourceId, Optional<String> alias, int offset) {
        TransformKind kind = TransformKind.of(transform);
        return new TransformCall(
                new Identifier(kind.sqlName(), offset),
                new Name(
                        FieldPaths.of(schema.asStruct(), sourceId).stream()
                                .map(Types.NestedField::name)
                                .toList(),
                        offset),
                kind.takesArgument() ? OptionalInt.of(TransformKind.argument(transform)) : OptionalInt.empty(),
                alias.map(text -> new Identifier(text, offset)));
    }

    public static PartitionSpec spec(Schema schema, List<TransformCall> calls) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (TransformCall call : calls) {
            Term term = resolve(schema, call);
            String name = call.alias().map(Identifier::text).orElse(fieldName(term.kind(), term.column()));
            try {
                spec = switch (term.kind()) {
                    case IDENTITY -> spec.identity(term.column(), name);
                    case YEAR -> spec.year(term.column(), name);
                    case MONTH -> spec.month(term.column(), name);
                    case DAY -> spec.day(term.column(), name);
                    case HOUR -> spec.hour(term.column(), name);
                    case BUCKET -> spec.bucket(term.column(), term.argument(), name);
                    case TRUNCATE -> spec.truncate(term.column(), term.argument(), name);
                    case VOID -> spec.alwaysNull(term.column(), name);
                };
            } catch (IllegalArgumentException e) {
                throw refusal(
                        call,
                        "it repeats another partition field, or the name %s is taken. AS gives it another"
                                .formatted(name));
            }
        }
        return spec.build();
    }

    public static SortOrder order(Schema schema, List<SortKey> keys) {
        SortOrder.Builder order = SortOrder.builderFor(schema);
        keys.forEach(key -> add(order, schema, key));
        return order.build();
    }

    /** Where nothing is said, NULL is the smallest value, as in Spark. */
    public static void add(SortOrderBuilder<?> order, Schema schema, SortKey key) {
        UnboundTerm<?> term = resolve(schema, key.term()).unbound();
        NullOrder nulls = key.nullsFirst().orElse(!key.descending()) ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST;
        if (key.descending()) {
            order.desc(term, nulls);
        } else {
            order.asc(term, nulls);
        }
    }

    static Term resolve(Schema schema, TransformCall call) {
        String function = call.function().text();
        TransformKind kind = TransformKind.named(
                        function.equals("date") ? "day" : function.replaceFirst("(?<=year|month|day|hour)s$", ""))
                .orElseThrow(
                        () -> refusal(call, "the transforms are year, month, day, hour, bucket, truncate and void"));
        if (kind.takesArgument() != call.argument().isPresent()) {
            throw refusal(
                    call,
                    kind.takesArgument()
                            ? "it needs a number, as in %s(16, %s)".formatted(function, call.column())
                            : "it takes no number");
        }
        if (call.argument().orElse(1) < 1) {
            throw refusal(call, "its number must be at least 1");
        }
        List<Types.NestedField> path = Columns.path(schema, call.column());
        Types.NestedField field = path.get(path.size() - 1);
        var term = new Term(kind, call.argument().orElse(0), schema.findColumnName(field.fieldId()));
        if (!field.type().isPrimitiveType() || !term.transform().canTransform(field.type())) {
            throw refusal(call, "it does not suit the column's type, " + DuckTypes.of(field.type()));
        }
        return term;
    }

    private static GrowlerException refusal(TransformCall call, String reason) {
        return new GrowlerException(
                        SqlState.INVALID_DEFINITION,
                        "Cannot use %s(%s): %s".formatted(call.function().text(), call.column(), reason))
                .at(call.function().offset());
    }
}
