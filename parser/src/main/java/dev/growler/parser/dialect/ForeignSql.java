package dev.growler.parser.dialect;

/** Turns a query of Spark or Trino into one of DuckDB with the same rows, or refuses it. */
public final class ForeignSql {
    /** A query for DuckDB. It is faithful only for some types of columns, which whoever binds it must check. */
    public record Translation(String sql, Dialect source) {}

    private ForeignSql() {}

    /** Fails as not supported, with a reason that can follow "Cannot run the view:", if the meaning might change. */
    public static Translation translate(String dialect, String sql) {
        Dialect source = Dialect.named(dialect);
        return new Translation(
                new QueryWriter(source).query(ForeignParser.parse(source, sql)).text(), source);
    }
}
