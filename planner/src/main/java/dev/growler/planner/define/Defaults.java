package dev.growler.planner.define;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.rules.RowRules;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.text.LiteralText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A DEFAULT. Iceberg stores only constants, and only from format version 3 on. Any other default of a column is a table property. */
final class Defaults {
    private static final Set<String> CLOCKS = Set.of(
            "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP", "SELECT", "FROM");

    private Defaults() {}

    /** The default that Iceberg itself is to store, if any. A nested field can have no other. */
    static Optional<Literal<?>> literal(
            Span text, Type type, String column, boolean isNested, int formatVersion, PlanContext context) {
        Optional<Object> value = formatVersion >= 3 ? constant(text, type, column, context) : Optional.empty();
        if (value.isEmpty() && isNested && !isNull(text, context)) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION,
                            "The field %s cannot have this DEFAULT: a nested field takes only a constant of a simple type, and only with TBLPROPERTIES ('format-version' = '3')"
                                    .formatted(column))
                    .at(text.offset());
        }
        return value.map(found ->
                type.typeId() == Type.TypeID.TIMESTAMP_NANO ? Expressions.nanos((Long) found) : Expressions.lit(found));
    }

    /** A column's default as the SQL for a property. It is empty for NULL. */
    static Optional<String> text(
            Span text, Types.NestedField column, RuleExpressions expressions, PlanContext context) {
        if (isNull(text, context)) {
            return Optional.empty();
        }
        return constant(text, column.type(), column.name(), context)
                .map(value -> LiteralText.of(column.type(), value))
                .or(() -> {
                    String stored =
                            expressions.store(text, RuleExpressions.Use.DEFAULT).text();
                    Sql value = cast(text, column.type(), column.name(), context);
                    for (RowRules.Violation violation :
                            RowRules.violations(column, Sql.of("value"), field -> Optional.empty())) {
                        if ("true"
                                .equals(context.evaluate(Sql.of(
                                        "(SELECT ? FROM (SELECT ?) AS given(value))", violation.test(), value)))) {
                            throw new GrowlerException(
                                            SqlState.INVALID_DEFINITION,
                                            "Column %s cannot have this DEFAULT: %s"
                                                    .formatted(column.name(), violation.reason()))
                                    .at(text.offset());
                        }
                    }
                    // This fails now if the cast would fail at every write.
                    context.evaluate(Sql.of("CAST(? AS VARCHAR)", value));
                    return Optional.of(stored);
                });
    }

    static boolean isNull(Span text, PlanContext context) {
        return isConstant(text, context.analyzer())
                && "true".equals(context.evaluate(Sql.of("(?) IS NULL", context.sql(text))));
    }

    /** Its value in Iceberg's internal form, if it is a constant that Iceberg can store. */
    private static Optional<Object> constant(Span text, Type type, String column, PlanContext context) {
        if (!type.isPrimitiveType() || !isConstant(text, context.analyzer())) {
            return Optional.empty();
        }
        return Optional.ofNullable(context.evaluate(DuckValues.encode(type, cast(text, type, column, context))))
                .map(encoded -> DuckValues.decode(type, encoded))
                .filter(value -> isStorable(type, value));
    }

    private static Sql cast(Span text, Type type, String column, PlanContext context) {
        return DuckTypes.cast(Sql.of("(?)", context.sql(text)), type)
                .blame(text.offset(), "the default of column " + column);
    }

    private static boolean isStorable(Type type, Object value) {
        if (type instanceof Types.FixedType fixed) {
            return ((ByteBuffer) value).remaining() == fixed.length();
        }
        return !(value instanceof Number number)
                || (Double.isFinite(number.doubleValue())
                        && (type.typeId() != Type.TypeID.DATE || Math.abs(number.longValue()) < Integer.MAX_VALUE));
    }

    private static boolean isConstant(Span text, Analyzer analyzer) {
        var tokens = new Tokens(text);
        var calls = new ArrayList<Sql>();
        for (int i = 0; !tokens.endsAt(i); i++) {
            if (CLOCKS.contains(tokens.keyword(i))) {
                return false;
            }
            if (tokens.get(i).isName() && tokens.are(i + 1, "(")) {
                calls.add(Sql.string(Names.fold(tokens.get(i).value())));
            }
        }
        return calls.isEmpty()
                || analyzer.evaluate(Sql.of(
                                "SELECT 1 FROM duckdb_functions() WHERE function_name IN (?) AND stability <> 'CONSISTENT' LIMIT 1",
                                Sql.list(calls)))
                        .isEmpty();
    }
}
