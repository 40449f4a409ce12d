package dev.growler.parser.dialect;

import java.util.Set;

/** Turns a query of Spark or Trino into one of DuckDB with the same rows, or refuses it. */
public final class ForeignSql {
    /**
     * A query for DuckDB.
     *
     * @param nanSensitiveNames lower-cased column names; the query is faithful only if none is a FLOAT or DOUBLE
     */
    public record Translation(String sql, Set<String> nanSensitiveNames) {
        public Translation {
            nanSensitiveNames = Set.copyOf(nanSensitiveNames);
        }
    }

    private ForeignSql() {}

    /** Fails as not supported, with a reason that can follow "Cannot run the view:", if the meaning might change. */
    public static Translation translate(String dialect, String sql) {
        Dialect source = Dialect.named(dialect);
        var exposure = new NanExposure();
        String text = new Queries(source, exposure)
                .query(ForeignParser.parse(source, sql))
                .text();
        return new Translation(text, source == Dialect.TRINO ? exposure.names() : Set.of());
    }
}
