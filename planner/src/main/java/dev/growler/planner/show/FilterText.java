package dev.growler.planner.show;

import dev.growler.planner.text.LiteralText;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;

/** A pushed filter, worded as SQL. */
final class FilterText {
    private static final int LISTED_VALUES = 5;

    private FilterText() {}

    static String of(Expression filter, Schema schema) {
        if (filter instanceof And and) {
            return operand(and.left(), schema) + " AND " + operand(and.right(), schema);
        }
        if (filter instanceof Or or) {
            return of(or.left(), schema) + " OR " + of(or.right(), schema);
        }
        if (!(filter instanceof UnboundPredicate<?> predicate)) {
            return filter.toString();
        }
        String name = predicate.ref().name();
        Type type = schema.findType(name);
        List<String> values = predicate.literals() == null
                ? List.of()
                : predicate.literals().stream()
                        .limit(LISTED_VALUES)
                        .map(literal -> LiteralText.of(type, literal.value()))
                        .toList();
        String value = String.join(", ", values);
        return switch (predicate.op()) {
            case IS_NULL -> name + " IS NULL";
            case NOT_NULL -> name + " IS NOT NULL";
            case IS_NAN -> "isnan(" + name + ")";
            case LT -> name + " < " + value;
            case LT_EQ -> name + " <= " + value;
            case GT -> name + " > " + value;
            case GT_EQ -> name + " >= " + value;
            case EQ -> name + " = " + value;
            case NOT_EQ -> name + " <> " + value;
            case IN ->
                values.size() == 1
                        ? name + " = " + value
                        : name + " IN (" + value + (predicate.literals().size() > LISTED_VALUES ? ", ...)" : ")");
            case STARTS_WITH -> "starts_with(" + name + ", " + value + ")";
            default -> predicate.toString();
        };
    }

    private static String operand(Expression filter, Schema schema) {
        return filter instanceof Or ? "(" + of(filter, schema) + ")" : of(filter, schema);
    }
}
