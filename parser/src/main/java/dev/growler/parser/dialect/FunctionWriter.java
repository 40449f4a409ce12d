package dev.growler.parser.dialect;

import static dev.growler.parser.dialect.Refusals.uses;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;

/** Writes calls of the few functions that agree in all three engines, and their windows. */
final class FunctionWriter {
    private static final Set<String> AGGREGATES = Set.of("count", "sum", "min", "max");

    private final Predicates predicates;
    private final ExpressionWriter expressions;

    FunctionWriter(Predicates predicates, ExpressionWriter expressions) {
        this.predicates = predicates;
        this.expressions = expressions;
    }

    static boolean isAggregate(SqlNode node) {
        return node instanceof SqlCall call
                && call.getOperator() instanceof SqlFunction
                && AGGREGATES.contains(name(call));
    }

    Sql call(SqlCall call) {
        String name = name(call);
        List<SqlNode> arguments = call.getOperandList();
        return switch (name) {
            case "count" ->
                arguments.size() == 1 && isBareStar(arguments.get(0)) ? Sql.of("count(*)") : same(call, 1, 1);
            case "sum", "abs", "min", "max", "ntile" -> same(call, 1, 1);
            case "row_number", "rank", "dense_rank", "percent_rank", "cume_dist" -> same(call, 0, 0);
            // DuckDB casts a third argument to the type of the first, where the others widen both.
            case "lag", "lead" -> same(call, 1, 2);
            case "coalesce", "ifnull", "nvl" -> Sql.of("coalesce(?)", expressions.list(arguments));
            case "nullif" -> {
                checkArity(call, 2, 2);
                yield predicates.compare("nullif(?, ?)", call);
            }
            default -> throw uses("the function " + name);
        };
    }

    Sql over(SqlNode function, SqlNode definition) {
        if (!(definition instanceof SqlWindow window) || window.getRefName() != null) {
            throw uses("a named window");
        }
        var clauses = new ArrayList<Sql>();
        if (!window.getPartitionList().isEmpty()) {
            clauses.add(Sql.of("PARTITION BY ?", expressions.list(window.getPartitionList())));
        }
        if (!window.getOrderList().isEmpty()) {
            clauses.add(expressions.orderBy(window.getOrderList()));
        }
        SqlNode lower = window.getLowerBound();
        SqlNode upper = window.getUpperBound();
        if (lower != null) {
            clauses.add(Sql.of(
                    "? BETWEEN ? AND ?",
                    window.isRows() ? Sql.of("ROWS") : Sql.of("RANGE"),
                    bound(window, lower),
                    upper == null ? Sql.of("CURRENT ROW") : bound(window, upper)));
        }
        return Sql.of("? OVER (?)", expressions.expression(function), Sql.join(" ", clauses));
    }

    private static Sql bound(SqlWindow window, SqlNode bound) {
        if (bound instanceof SqlCall distance) {
            if (!window.isRows()) {
                throw uses("a RANGE frame with a distance");
            }
            Sql rows = Literals.count(distance.operand(0));
            return distance.getKind() == SqlKind.PRECEDING ? Sql.of("? PRECEDING", rows) : Sql.of("? FOLLOWING", rows);
        }
        if (SqlWindow.isCurrentRow(bound)) {
            return Sql.of("CURRENT ROW");
        }
        return SqlWindow.isUnboundedPreceding(bound) ? Sql.of("UNBOUNDED PRECEDING") : Sql.of("UNBOUNDED FOLLOWING");
    }

    /** A call of DuckDB's function of the same name. */
    private Sql same(SqlCall call, int fewest, int most) {
        checkArity(call, fewest, most);
        SqlLiteral quantifier = call.getFunctionQuantifier();
        boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
        return Sql.of(
                "?(??)",
                Sql.name(name(call)),
                distinct ? Sql.of("DISTINCT ") : Sql.EMPTY,
                expressions.list(call.getOperandList()));
    }

    private static void checkArity(SqlCall call, int fewest, int most) {
        if (call.operandCount() < fewest || call.operandCount() > most) {
            throw uses("the function " + name(call) + " with " + call.operandCount() + " arguments");
        }
    }

    private static boolean isBareStar(SqlNode node) {
        return node instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1;
    }

    /** With its qualifiers, so that a user's {@code ns.sum} is not taken for the built-in. */
    private static String name(SqlCall call) {
        return Names.fold(String.join(".", call.getOperator().getNameAsId().names));
    }
}
