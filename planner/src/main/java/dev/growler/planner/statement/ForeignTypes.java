package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.dialect.Dialect;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.BoundValue;
import dev.growler.planner.tree.Constant;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.TreeNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Refuses a translated view if the types of its columns give it another meaning in DuckDB than in its own engine. It reads
 * DuckDB's bound plan, and lets through only the casts, arithmetic and comparisons on which the engines agree. An overflow
 * needs no check, as it is an error.
 */
final class ForeignTypes {
    private static final int MOST_DIGITS = 38;

    /** Spark rounds a decimal that would be too wide, but never to fewer places than these. */
    private static final int KEPT_SCALE = 6;

    /** DuckDB converts a decimal of this many digits to the nearest DOUBLE. A longer one may miss it. */
    private static final int DOUBLE_DIGITS = 15;

    private static final long LARGEST_WHOLE_FLOAT = 1 << 24;
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*");
    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d{0,6}");
    private static final Pattern MOMENT =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?");
    private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    /** What an expression is a part of. */
    private enum Use {
        /** One of the view's columns, cast to its declared type. */
        RESULT,
        COMPARISON,
        ARITHMETIC,
        OTHER
    }

    private final Dialect dialect;

    /** Whether a decimal column may be the result of arithmetic, to which DuckDB gives fewer digits than the others. */
    private final boolean computesInSteps;

    private ForeignTypes(Dialect dialect, PlanOperator plan) {
        this.dialect = dialect;
        this.computesInSteps = computingOperators(plan) > 1;
    }

    /** The plan's top projection casts each column to its declared type. */
    static void check(Dialect dialect, Optional<PlanOperator> bound) {
        PlanOperator plan = bound.orElseThrow(() -> refusal("uses types that cannot be checked"));
        var types = new ForeignTypes(dialect, plan);
        plan.inputs().forEach(input -> types.visit(input, Use.OTHER));
        plan.expressions().forEach(column -> types.visit(column, Use.RESULT));
    }

    private void visit(TreeNode node, Use use) {
        Use inner = Use.OTHER;
        if (node instanceof PlanOperator.JoinCondition condition) {
            checkCompared(condition.comparison(), List.of(condition.left()));
            inner = Use.COMPARISON;
        } else if (node instanceof BoundExpression value) {
            if (value.is(ExpressionKind.OPERATOR_CAST)) {
                checkCast(value.operand(0), value.type(), use);
            } else if (ARITHMETIC.contains(value.function())) {
                checkArithmetic(value);
                inner = Use.ARITHMETIC;
            } else if (value.kind().isComparison()
                    || value.function().equals("min")
                    || value.function().equals("max")) {
                checkCompared(value.kind(), value.operands());
                inner = Use.COMPARISON;
            }
        }
        node.sortKeys().forEach(key -> checkOrdered((BoundExpression) key));
        for (TreeNode member : node.members()) {
            visit(member, inner);
        }
    }

    private void checkCompared(ExpressionKind comparison, List<BoundExpression> operands) {
        if (!comparison.testsDistinctness()) {
            operands.forEach(this::checkOrdered);
        }
    }

    private void checkOrdered(BoundExpression value) {
        BoundType type = value.type();
        if (type.isNested()) {
            throw refusal(
                    "compares or orders values of the type " + type + ", inside which engines treat NULL differently");
        } else if (type.isFloating() && dialect == Dialect.TRINO) {
            throw refusal("compares or orders values of the type " + type + ", and Trino treats NaN differently");
        }
    }

    private void checkCast(BoundExpression value, BoundType to, Use use) {
        BoundType from = value.type();
        String constant =
                value.is(ExpressionKind.VALUE_CONSTANT) ? value.value().text() : null;
        boolean agreed;
        if (from.is("NULL")
                || from.is("SQLNULL")
                || (from.toString().equals(to.toString()) && (!to.isNested() || use == Use.RESULT))) {
            agreed = true;
        } else if (from.is("VARCHAR")) {
            agreed = constant != null && isReadAlike(constant, to, use);
        } else if (from.isExact() && to.isExact()) {
            // Where a common type would pass the most digits, each engine gives up others.
            boolean mayNarrow = use == Use.RESULT || use == Use.ARITHMETIC || to.isInteger();
            agreed = to.scale() >= from.scale() && (mayNarrow || to.digits() >= from.digits());
        } else if (to.is("DOUBLE")) {
            agreed = from.is("FLOAT")
                    || from.isInteger()
                    || (from.isExact() && from.digits() + from.scale() <= DOUBLE_DIGITS);
        } else if (to.is("FLOAT") && dialect == Dialect.TRINO) {
            // Trino's sum of REAL is a REAL.
            agreed = from.isInteger() || (from.is("DOUBLE") && use == Use.RESULT);
        } else if (to.is("FLOAT")) {
            // Spark widens both sides to DOUBLE.
            agreed = use == Use.COMPARISON && from.isInteger() && constant != null && isWholeFloat(value.value());
        } else if (to.isTimestamp()) {
            agreed = from.is("DATE") || (from.isTimestamp() && !from.id().endsWith("_NS"));
        } else {
            agreed = from.is("UUID") && to.is("VARCHAR");
        }
        if (!agreed) {
            throw refusal("converts %s to %s, which engines do differently"
                    .formatted(from.is("VARCHAR") && constant != null ? "'" + constant + "'" : from, to));
        }
    }

    /** Whether an integer is NULL, or small enough for a FLOAT to hold it. */
    private static boolean isWholeFloat(BoundValue integer) {
        return !(integer.constant().orElse(null) instanceof Constant.Exact exact)
                || Math.abs(exact.value().doubleValue()) <= LARGEST_WHOLE_FLOAT;
    }

    private static boolean isReadAlike(String text, BoundType type, Use use) {
        if (type.isExact() || type.isFloating()) {
            return WHOLE.matcher(text).matches() && (use == Use.COMPARISON || type.isInteger());
        } else if (type.is("DATE") || type.isTimestamp()) {
            return MOMENT.matcher(text).matches();
        }
        return type.is("UUID")
                ? UUID.matcher(text).matches()
                : type.is("BOOLEAN") && Set.of("true", "false").contains(text);
    }

    private void checkArithmetic(BoundExpression call) {
        BoundType result = call.type();
        List<BoundType> operands =
                call.operands().stream().map(BoundExpression::type).toList();
        if (!result.is("DATE") && !operands.stream().allMatch(type -> type.isExact() || type.isFloating())) {
            throw refusal(
                    "applies %s to %s, which gives each engine another type".formatted(call.function(), operands));
        } else if (result.scale() > KEPT_SCALE && digits(call) + result.scale() > MOST_DIGITS) {
            throw refusal("computes a decimal that may pass 38 digits, which its engine would round");
        }
    }

    /** The most digits before the point that the other engine may give a number. */
    private int digits(BoundExpression value) {

        BoundType type = value.type();
        if (value.is(ExpressionKind.OPERATOR_CAST)) {
            return digits(value.operand(0));
        } else if (ARITHMETIC.contains(value.function()) && type.is("DECIMAL")) {
            var digits = value.operands().stream().mapToInt(this::digits).summaryStatistics();
            return 1 + (value.function().equals("*") ? (int) digits.getSum() : digits.getMax());
        } else if (type.isInteger()) {
            // Spark takes a BIGINT for twenty digits.
            return type.digits() + (type.is("INTEGER") ? 0 : 1);
        }
        return computes(value) || (computesInSteps && !value.is(ExpressionKind.VALUE_CONSTANT))
                ? MOST_DIGITS
                : type.digits();
    }

    /** How many of a plan's operators have arithmetic on decimals. */
    private static int computingOperators(PlanOperator operator) {
        boolean own =
                operator.members().stream().anyMatch(member -> !(member instanceof PlanOperator) && computes(member));
        return (own ? 1 : 0)
                + operator.inputs().stream()
                        .mapToInt(ForeignTypes::computingOperators)
                        .sum();
    }

    private static boolean computes(TreeNode tree) {
        return tree.has(
                BoundExpression.class,
                call -> ARITHMETIC.contains(call.function()) && call.type().is("DECIMAL"));
    }

    private static GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.NOT_SUPPORTED, "its SQL cannot be translated faithfully: it " + reason);
    }
}
