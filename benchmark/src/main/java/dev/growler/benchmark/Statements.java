package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.common.Sql;

/** The work in each engine's dialect. Plain DuckDB does what it does to rows, on bare files, and commits nothing. */
record Statements(BenchmarkedEngine engine, Dataset data) {
    private static final String ON = "t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber";
    private static final String DELETED = "l_partkey % 100 = 7";
    private static final String MERGE_ON_READ =
            "TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read')";
    private static final String TOTALS =
            "SELECT count(*), sum(l_quantity), sum(l_extendedprice), max(l_shipdate) FROM ";

    /** The others read the same rows from the schema {@code source}. */
    String load(String table) {
        boolean byMonth = table.equals("lineitem");
        String layout = byMonth ? "PARTITIONED BY (month(l_shipdate))" : "";
        return switch (engine.kind()) {
            case DUCKDB ->
                "%s; CREATE OR REPLACE VIEW %s AS FROM %s"
                        .formatted(write("FROM " + data.literal(table), table, byMonth), table, files(table));
            case SPARK ->
                "CREATE TABLE %s USING iceberg %s %s AS SELECT * FROM source.%1$s"
                        .formatted(table, layout, MERGE_ON_READ);
            case TRINO ->
                "CREATE TABLE %s %s AS SELECT * FROM source.%1$s"
                        .formatted(table, byMonth ? "WITH (partitioning = ARRAY['month(l_shipdate)'])" : "");
            default -> "CREATE TABLE %s %s AS FROM source.%1$s".formatted(table, layout);
        };
    }

    String merge(String changes) {
        return isPlain()
                ? write(
                        "SELECT t.* REPLACE (s.l_quantity AS l_quantity) FROM lineitem t JOIN %s s ON %s"
                                .formatted(data.literal(changes), ON),
                        "merged",
                        true)
                : "MERGE INTO lineitem t USING source.%s s ON %s WHEN MATCHED THEN UPDATE SET l_quantity = s.l_quantity"
                        .formatted(changes, ON);
    }

    String delete() {
        return isPlain()
                ? "CREATE OR REPLACE TEMP TABLE found AS SELECT file_index, file_row_number FROM %s WHERE %s"
                        .formatted(files("lineitem"), DELETED)
                : "DELETE FROM lineitem WHERE " + DELETED;
    }

    String totals() {
        return TOTALS + "lineitem";
    }

    String totalsAfterDelete() {
        return isPlain() ? TOTALS + "lineitem WHERE NOT " + DELETED : totals();
    }

    /** After so many of the changes. */
    String afterMerges(String query, int merges) {
        return isPlain()
                ? query.replaceFirst(
                        "\\blineitem\\b",
                        "(SELECT * REPLACE (l_quantity + (l_partkey %% 100 < %d)::INT AS l_quantity) FROM lineitem)"
                                .formatted(merges))
                : query;
    }

    boolean isPlain() {
        return engine.kind() == Kind.DUCKDB;
    }

    /** With the compression of Growler's files. */
    private String write(String query, String folder, boolean byMonth) {
        return "COPY (SELECT * %s FROM (%s)) TO %s (FORMAT parquet, COMPRESSION zstd, WRITE_BLOOM_FILTER false, OVERWRITE, %s)"
                .formatted(
                        byMonth ? ", year(l_shipdate) * 12 + month(l_shipdate) AS part" : "",
                        query,
                        path(folder),
                        byMonth ? "PARTITION_BY (part)" : "FILE_SIZE_BYTES '512MB'");
    }

    private String files(String table) {
        return "read_parquet(%s, hive_partitioning = false)".formatted(path(table + "/**/*.parquet"));
    }

    private String path(String name) {
        return Sql.string(engine.folder() + "/" + name).text();
    }
}
