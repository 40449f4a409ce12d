package dev.growler.formats.parquet;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;

/** Reads a field whose numbers are too long for DuckDB's arithmetic, and which it therefore gives as bytes. */
final class WideNumbers {
    static final int MAX_PRECISION = 38;

    /** A field keeps this scale if its values allow, which leaves later loads room on both sides of the point. */
    private static final int USUAL_SCALE = 18;

    private static final int FIRST_VALUES = 2048;
    private static final String TEXT = "__growler_wide_text";
    private static final String DIGITS = "__growler_wide_digits";

    /** The most that any value has on each side of the point. */
    private record Digits(int whole, int fraction) {
        boolean fit() {
            return whole + fraction <= MAX_PRECISION;
        }
    }

    private final UnaryOperator<Sql> toHex;
    private final int scale;
    private final Duck duck;

    private WideNumbers(UnaryOperator<Sql> toHex, int scale, Duck duck) {
        this.toHex = toHex;
        this.scale = scale;
        this.duck = duck;
    }

    static WideNumbers decimals(int scale, Duck duck) {
        return new WideNumbers(bytes -> Sql.of("hex(?)", bytes), scale, duck);
    }

    /** Their least byte comes first. */
    static WideNumbers integers(boolean signed, Duck duck) {
        return new WideNumbers(
                bytes -> Sql.of(
                        "(? || array_to_string(list_reverse(regexp_extract_all(hex(?), '..')), ''))",
                        Sql.string(signed ? "" : "00"),
                        bytes),
                0,
                duck);
    }

    /**
     * A value as a DECIMAL(38) if one holds all the field's values, and otherwise as its exact text.
     *
     * @param all a query of those, in a column {@code v}
     */
    Sql read(Sql value, Sql all) {
        registerFunctions();
        Sql text = call(TEXT, value);
        if (!measure(Sql.of("FROM (?) LIMIT ?", all, Sql.number(FIRST_VALUES))).fit()) {
            return text;
        }
        Digits most = measure(all);
        int kept = Math.max(most.fraction(), Math.min(MAX_PRECISION - most.whole(), Math.min(scale, USUAL_SCALE)));
        return most.fit() ? Sql.of("CAST(? AS DECIMAL(38, ?))", text, Sql.number(kept)) : text;
    }

    private Digits measure(Sql values) {
        return duck.query(
                        Sql.of(
                                "SELECT max(digits >> 32), max(digits & 4294967295) FROM (SELECT ? AS digits FROM (?))",
                                call(DIGITS, Sql.name("v")),
                                values),
                        row -> new Digits(row.getInt(1), row.getInt(2)))
                .get(0);
    }

    private Sql call(String function, Sql bytes) {
        return Sql.of("?(?, ?)", Sql.name(function), toHex.apply(bytes), Sql.number(scale));
    }

    /** They come and go with DuckDB's transaction. */
    private void registerFunctions() {
        Sql known = Sql.of("SELECT 1 FROM duckdb_functions() WHERE function_name = ?", Sql.string(TEXT));
        if (!duck.query(known, row -> true).isEmpty()) {
            return;
        }
        register(DIGITS, DuckDBColumnType.BIGINT, (input, output) -> {
            DuckDBReadableVector values = input.vector(0);
            int scale = input.vector(1).getInt(0);
            for (int row = 0; row < input.rowCount(); row++) {
                WideNumber number = WideNumber.of(values.isNull(row) ? "" : values.getString(row), scale);
                output.setLong(row, (long) number.wholeDigits() << Integer.SIZE | number.fractionDigits());
            }
        });
        register(TEXT, DuckDBColumnType.VARCHAR, (input, output) -> {
            DuckDBReadableVector values = input.vector(0);
            int scale = input.vector(1).getInt(0);
            var texts = new String[(int) input.rowCount()];
            for (int row = 0; row < texts.length; row++) {
                if (!values.isNull(row)) {
                    texts[row] = WideNumber.of(values.getString(row), scale).text();
                }
            }
            output.setStrings(0, texts);
        });
    }

    private void register(String name, DuckDBColumnType result, DuckDBScalarFunction body) {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(name)
                    .withParameters(DuckDBColumnType.VARCHAR, DuckDBColumnType.INTEGER)
                    .withReturnType(result)
                    .withVectorizedFunction(body)
                    .register(duck.connection());
        } catch (SQLException e) {
            throw duck.errors().explain(e, Sql.EMPTY);
        }
    }
}
