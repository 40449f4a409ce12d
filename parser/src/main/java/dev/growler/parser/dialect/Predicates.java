package dev.growler.parser.dialect;

import static dev.growler.parser.dialect.Refusals.uses;

import com.google.errorprone.annotations.CompileTimeConstant;
import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;

/** Writes comparisons, IN, BETWEEN and LIKE. */
final class Predicates {
    private final Dialect dialect;
    private final ExpressionWriter expressions;

    Predicates(Dialect dialect, ExpressionWriter expressions) {
        this.dialect = dialect;
        this.expressions = expressions;
    }

    Sql predicate(SqlCall call) {
        return switch (call.getKind()) {
            case EQUALS -> compare("(? = ?)", call);
            case NOT_EQUALS -> compare("(? <> ?)", call);
            case LESS_THAN -> compare("(? < ?)", call);
            case LESS_THAN_OR_EQUAL -> compare("(? <= ?)", call);
            case GREATER_THAN -> compare("(? > ?)", call);
            case GREATER_THAN_OR_EQUAL -> compare("(? >= ?)", call);
            case IS_DISTINCT_FROM -> compare("(? IS DISTINCT FROM ?)", call);
            case IS_NOT_DISTINCT_FROM -> compare("(? IS NOT DISTINCT FROM ?)", call);
            case BETWEEN ->
                negated(((SqlBetweenOperator) call.getOperator()).isNegated(), compare("(? BETWEEN ? AND ?)", call));
            case IN, NOT_IN -> negated(call.getKind() == SqlKind.NOT_IN, in(call));
            case LIKE -> negated(((SqlLikeOperator) call.getOperator()).isNegated(), like(call));
            default -> throw uses(call);
        };
    }

    /** Fills the template with the operands, of which the first is compared with the others. */
    Sql compare(@CompileTimeConstant String template, SqlCall call) {
        return Sql.of(template, compared(call.getOperandList()).toArray(Sql[]::new));
    }

    private Sql in(SqlCall call) {
        if (!(call.operand(1) instanceof SqlNodeList values)) {
            return compare("(? IN ?)", call);
        }
        var nodes = new ArrayList<SqlNode>(values);
        nodes.add(0, call.operand(0));
        List<Sql> operands = compared(nodes);
        return Sql.of("(? IN (?))", operands.get(0), Sql.list(operands.subList(1, operands.size())));
    }

    private Sql like(SqlCall call) {
        List<Sql> operands = compared(call.getOperandList());
        Sql escape = Sql.EMPTY;
        if (operands.size() > 2) {
            escape = Sql.of(" ESCAPE ?", operands.get(2));
        } else if (dialect == Dialect.SPARK && !(call.operand(1) instanceof SqlLiteral)) {
            // Spark's default. A constant pattern is known to hold no backslash, and is faster without.
            escape = Sql.of(" ESCAPE '\\'");
        }
        return Sql.of("(? LIKE ??)", operands.get(0), operands.get(1), escape);
    }

    private List<Sql> compared(List<SqlNode> nodes) {
        return nodes.stream().map(this::operand).toList();
    }

    /** Calcite and Spark group {@code a = b IN (c)} differently, and the tree does not show parentheses. */
    private Sql operand(SqlNode node) {
        if (node.isA(SqlKind.COMPARISON) || node.getKind() == SqlKind.BETWEEN || node.getKind() == SqlKind.LIKE) {
            throw uses("a comparison of comparisons");
        }
        return expressions.expression(node);
    }

    private static Sql negated(boolean negated, Sql predicate) {
        return negated ? Sql.of("(NOT ?)", predicate) : predicate;
    }
}
