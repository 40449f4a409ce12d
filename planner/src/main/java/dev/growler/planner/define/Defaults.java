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
import dev.growler.planner.statement.PlanContext;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A column's DEFAULT, which Iceberg stores as a value and not as an expression. */
final class Defaults {
    private static final Set<String> CLOCKS = Set.of(
            "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP", "SELECT", "FROM");

    private Defaults() {}

    /** Empty for NULL. */
    static Optional<Literal<?>> literal(Span text, Type type, String column, int formatVersion, PlanContext context) {
        Sql value = DuckTypes.cast(Sql.of("(?)", context.sql(text)), type)
                .blame(text.offset(), "the default of column " + column);
        if (!isConstant(text, context.analyzer())) {
            throw refusal(text, column, "it must be a constant");
        }
        if (Objects.equals(context.evaluate(Sql.of("? IS NULL", value)), "true")) {
            return Optional.empty();
        }
        if (formatVersion < 3) {
            throw refusal(
                    text,
                    column,
                    "defaults need TBLPROPERTIES ('format-version' = '3'), and this table has version "
                            + formatVersion);
        }
        if (!type.isPrimitiveType()) {
            throw refusal(text, column, "only simple types take one");
        }
        String encoded = context.evaluate(DuckValues.encode(type, value));
        Object decoded = encoded == null ? Double.NaN : DuckValues.decode(type, encoded);
        if (!isStorable(type, decoded)) {
            throw refusal(text, column, "Iceberg cannot store this value as one");
        }
        return Optional.of(
                type.typeId() == Type.TypeID.TIMESTAMP_NANO
                        ? Expressions.nanos((Long) decoded)
                        : Expressions.lit(decoded));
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

    private static GrowlerException refusal(Span text, String column, String reason) {
        return new GrowlerException(
                        SqlState.INVALID_DEFINITION, "Column %s cannot have this DEFAULT: %s".formatted(column, reason))
                .at(text.offset());
    }
}
