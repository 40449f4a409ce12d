package dev.growler.tests.interop;

import static org.apache.iceberg.expressions.Expression.Operation.EQ;
import static org.apache.iceberg.expressions.Expression.Operation.GT_EQ;
import static org.apache.iceberg.expressions.Expression.Operation.IS_NAN;
import static org.apache.iceberg.expressions.Expression.Operation.IS_NULL;
import static org.apache.iceberg.expressions.Expression.Operation.LT;

import java.util.List;
import org.apache.iceberg.expressions.Expression.Operation;

/**
 * A condition on one column, which each engine spells in its own way.
 *
 * @param literal the operand in our SQL, or null
 * @param value the operand as {@link Values#internal} gives it, or null
 */
record Filter(String column, Operation operation, String literal, Object value) {
    /** The conditions that mean the same everywhere: engines differ on where NaN sorts, and on the order of UUIDs. */
    static List<Filter> around(String column, String literal, Object value) {
        var equal = new Filter(column, EQ, literal, value);
        var less = new Filter(column, LT, literal, value);
        var missing = new Filter(column, IS_NULL, null, null);
        if (value instanceof Float || value instanceof Double) {
            return List.of(equal, missing, less, new Filter(column, IS_NAN, null, null));
        } else if (value instanceof java.util.UUID || value instanceof Boolean) {
            return List.of(equal, missing);
        }
        return List.of(equal, missing, less, new Filter(column, GT_EQ, literal, value));
    }

    String sql() {
        return spelled(literal);
    }

    String spelled(String operand) {
        return switch (operation) {
            case EQ -> column + " = " + operand;
            case LT -> column + " < " + operand;
            case GT_EQ -> column + " >= " + operand;
            case IS_NULL -> column + " IS NULL";
            case IS_NAN -> "isnan(" + column + ")";
            default -> throw new IllegalStateException("No spelling for " + operation);
        };
    }
}
