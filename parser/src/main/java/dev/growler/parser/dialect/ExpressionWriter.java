package dev.growler.parser.dialect;

import static dev.growler.parser.dialect.Refusals.uses;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CompileTimeConstant;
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
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.util.Util;

/** Writes expressions, each operator in parentheses so that DuckDB's precedence plays no part. */
final class ExpressionWriter {
    /** Functions that look like columns. They describe the other engine's session. */
    private static final Set<String> NILADIC = Set.of("""
            current_catalog current_date current_path current_role current_schema current_time current_timestamp
            current_user grouping__id localtime localtimestamp session_user""".split("\\s"));

    private final Dialect dialect;
    private final QueryWriter queries;
    private final Predicates predicates;
    private final FunctionWriter functions;

    ExpressionWriter(Dialect dialect, QueryWriter queries) {
        this.dialect = dialect;
        this.queries = queries;
        this.predicates = new Predicates(dialect, this);
        this.functions = new FunctionWriter(predicates, this);
    }

    Sql expression(SqlNode node) {
        if (node instanceof SqlIdentifier name) {
            return column(name);
        }
        if (node instanceof SqlLiteral literal) {
            return Literals.literal(literal);
        }
        if (node.isA(SqlKind.QUERY)) {
            return queries.subquery(node);
        }
        if (node instanceof SqlCall call) {
            return call.getOperator() instanceof SqlFunction ? functions.call(call) : operator(call);
        }
        throw uses(node);
    }

    Sql list(List<SqlNode> nodes) {
        return Sql.list(nodes, this::expression);
    }

    Sql orderBy(SqlNodeList items) {
        List<OrderItem> keys = items.stream().map(OrderItem::of).toList();
        return Sql.of(
                "ORDER BY ?", Sql.list(keys, key -> Sql.of("? ?", expression(key.value()), key.direction(dialect))));
    }

    private Sql column(SqlIdentifier name) {
        if (name.isStar()) {
            throw uses("* as a value");
        }
        String last = Names.fold(Util.last(name.names));
        if (name.isSimple() && (NILADIC.contains(last) || (dialect == Dialect.SPARK && last.equals("user")))) {
            throw uses("the function " + last);
        }
        return Sql.name(name.names);
    }

    private Sql operator(SqlCall call) {
        return switch (call.getKind()) {
            case AND -> fill("(? AND ?)", call);
            case OR -> fill("(? OR ?)", call);
            case NOT -> fill("(NOT ?)", call);
            case IS_NULL -> fill("(? IS NULL)", call);
            case IS_NOT_NULL -> fill("(? IS NOT NULL)", call);
            case IS_TRUE -> fill("(? IS TRUE)", call);
            case IS_NOT_TRUE -> fill("(? IS NOT TRUE)", call);
            case IS_FALSE -> fill("(? IS FALSE)", call);
            case IS_NOT_FALSE -> fill("(? IS NOT FALSE)", call);
            case PLUS_PREFIX -> fill("(+ ?)", call);
            case MINUS_PREFIX -> fill("(- ?)", call);
            case PLUS -> fill("(? + ?)", call);
            case MINUS -> fill("(? - ?)", call);
            case TIMES -> fill("(? * ?)", call);
            case CASE -> choice((SqlCase) call);
            case EXISTS -> Sql.of("(EXISTS ?)", queries.subquery(call.operand(0)));
            case FILTER -> fill("? FILTER (WHERE ?)", call);
            case OVER -> functions.over(call.operand(0), call.operand(1));
            default -> predicates.predicate(call);
        };
    }

    private Sql fill(@CompileTimeConstant String template, SqlCall call) {
        return Sql.of(
                template, call.getOperandList().stream().map(this::expression).toArray(Sql[]::new));
    }

    /** Calcite has already turned {@code CASE x WHEN 1} into {@code CASE WHEN x = 1}, and added a missing ELSE. */
    private Sql choice(SqlCase choice) {
        SqlNodeList results = choice.getThenOperands();
        var arms = new ArrayList<Sql>();
        for (int i = 0; i < results.size(); i++) {
            arms.add(Sql.of("WHEN ? THEN ?", expression(choice.getWhenOperands().get(i)), expression(results.get(i))));
        }
        SqlNode otherwise = requireNonNull(choice.getElseOperand());
        return Sql.of("CASE ? ELSE ? END", Sql.join(" ", arms), expression(otherwise));
    }
}
