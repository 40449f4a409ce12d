package dev.growler.formats.source;

import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.types.Conversion;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows of a load's source, in their order.
 *
 * @param query gives the columns, and after them {@link #FILE}, {@link #LINE} and {@link #PROBLEM}
 * @param columns their types as DuckDB prints them, but with {@code "NULL"}, at any depth, where there is no value at all
 * @param provisional whether it is a quick reading, which has no lines and may fail where a careful one would not
 */
public record Input(
        Sql query, List<Analyzer.Column> columns, MissingFields gaps, boolean provisional, List<String> notices) {
    public static final String FILE_NAME = RowAddress.HIDDEN + "_input_file";

    /** The row's file, as a VARCHAR. */
    public static final Sql FILE = Sql.name(FILE_NAME);

    /** The BIGINT line on which the row starts or, where there are no lines, its number from 1. */
    public static final Sql LINE = Sql.name(RowAddress.HIDDEN + "_input_line");

    /** NULL for a good row, or else a {@link Conversion#problem}. A value that could not be read is NULL in its column. */
    public static final Sql PROBLEM = Sql.name(RowAddress.HIDDEN + "_problem");

    public static final Sql HIDDEN = Sql.list(List.of(FILE, LINE, PROBLEM));

    public static final Sql NO_PROBLEM = Sql.of("CAST(NULL AS STRUCT(name VARCHAR, value VARCHAR, reason VARCHAR))");

    /** A query without rows, of these values and the hidden columns. */
    public static Sql none(List<Sql> values) {
        Sql hidden = Sql.of(
                "CAST(NULL AS VARCHAR) AS ?, CAST(NULL AS BIGINT) AS ?, ? AS ?", FILE, LINE, NO_PROBLEM, PROBLEM);
        return Sql.of(
                "SELECT ? WHERE false",
                Sql.list(Stream.concat(values.stream(), Stream.of(hidden)).toList()));
    }

    public Input with(Sql other) {
        return new Input(other, columns, gaps, provisional, notices);
    }

    /** Gives a query's rows the hidden columns. Numbering them takes them through one thread. */
    public static Sql ofQuery(Sql query, boolean numbered) {
        return Sql.of(
                "SELECT *, CAST(NULL AS VARCHAR) AS ?, CAST(? AS BIGINT) AS ?, ? AS ? FROM (?)",
                FILE,
                numbered ? Sql.of("row_number() OVER ()") : Sql.NULL,
                LINE,
                NO_PROBLEM,
                PROBLEM,
                query);
    }
}
