package dev.growler.parser.dialect;

import dev.growler.common.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;

/**
 * Guards against the implicit casts that Spark and DuckDB make differently: DuckDB rounds '1.5' to compare it with an
 * integer, and narrows a decimal to FLOAT where Spark widens both to DOUBLE. Types are unknown here, so the query
 * itself asks for them. DuckDB settles {@code typeof} as it binds, and a guard that holds leaves no trace in the plan.
 */
final class Coercions {
    /** An expression and its translation. */
    record Operand(SqlNode node, Sql sql) {}

    /** A guard repeats its operand, so nesting doubles the text. */
    private static final int MAX_GUARDED_LENGTH = 1 << 20;

    private static final Pattern STARTS_AS_NUMBER = Pattern.compile("\\s*[-+]?\\.?\\d");
    private static final Pattern READ_ALIKE =
            Pattern.compile("0|-?[1-9]\\d*|\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");

    private final boolean needed;

    /** Trino never casts text by itself, and mixes numbers as DuckDB does. */
    Coercions(Dialect dialect) {
        this.needed = dialect == Dialect.SPARK;
    }

    /** Keeps DuckDB from reading a string constant as another type, if Spark might read it otherwise. */
    Sql constant(SqlNode node, Sql sql) {
        return needed && isDoubtfulString(node) ? Sql.of("CAST(? AS VARCHAR)", sql) : sql;
    }

    /** The value, which fails if it cannot be compared faithfully with each of the others. */
    Sql compared(Operand value, List<Operand> others) {
        var mismatches = new LinkedHashMap<String, Sql>();
        if (needed) {
            others.forEach(other -> mismatch(value, other).ifPresent(test -> mismatches.put(test.text(), test)));
        }
        return mismatches.isEmpty() ? value.sql() : guard(Sql.join(" OR ", mismatches.values()), value.sql());
    }

    /** A result that takes the common type of its operands. */
    Sql combined(Sql result, List<SqlNode> operands) {
        return needed && operands.stream().anyMatch(Literals::isDecimal)
                ? guard(Sql.of("typeof(?) = 'FLOAT'", result), result)
                : result;
    }

    private static Optional<Sql> mismatch(Operand one, Operand other) {
        if (fitsAnyType(one.node()) || fitsAnyType(other.node())) {
            return Optional.empty();
        }
        return mismatchWithConstant(one.sql(), other.node())
                .or(() -> mismatchWithConstant(other.sql(), one.node()))
                .or(() -> Optional.of(Sql.of("? <> ?", family(one.sql()), family(other.sql()))));
    }

    private static Optional<Sql> mismatchWithConstant(Sql value, SqlNode constant) {
        if (Literals.isDecimal(constant)) {
            return Optional.of(Sql.of("typeof(?) IN ('VARCHAR', 'FLOAT')", value));
        }
        if (constant instanceof SqlNumericLiteral) {
            return Optional.of(Sql.of("typeof(?) = 'VARCHAR'", value));
        }
        return isDoubtfulString(constant)
                ? Optional.of(Sql.of("typeof(?) NOT IN ('VARCHAR', 'UUID')", value))
                : Optional.empty();
    }

    private static Sql family(Sql value) {
        return Sql.of("(CASE typeof(?) WHEN 'VARCHAR' THEN 1 WHEN 'FLOAT' THEN 2 ELSE 0 END)", value);
    }

    private static boolean fitsAnyType(SqlNode node) {
        return SqlUtil.isNullLiteral(node, false) || (node instanceof SqlCharStringLiteral && !isDoubtfulString(node));
    }

    private static boolean isDoubtfulString(SqlNode node) {
        if (!(node instanceof SqlCharStringLiteral literal)) {
            return false;
        }
        String text = literal.getValueAs(String.class);
        return STARTS_AS_NUMBER.matcher(text).lookingAt()
                && !READ_ALIKE.matcher(text).matches();
    }

    /**
     * Fails through a cast, because {@code error()} is volatile: with a volatile call in a correlated IN subquery,
     * DuckDB 2.0 lets one outer row's NULL make the answer NULL for the others.
     */
    private static Sql guard(Sql mismatch, Sql value) {
        if (mismatch.text().length() > MAX_GUARDED_LENGTH) {
            throw Refusals.uses("an expression that is nested too deeply");
        }
        Sql message =
                Sql.string("A Spark view mixes text or FLOAT with another type, which cannot be translated faithfully");
        return Sql.of(
                "CASE WHEN CAST(CASE WHEN ? THEN ? END AS BOOLEAN) THEN NULL ELSE ? END", mismatch, message, value);
    }
}
