package dev.growler.addons.databases.postgres;

import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.SqlConnection;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads tables' definitions from PostgreSQL's catalog. */
final class PostgresTables {
    static final String GENERATED = " generated";

    /** A partitioned table is one table. */
    private static final String TABLES = """
            SELECT c.oid, nspname, relname, relkind IN ('r', 'p') FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)' ORDER BY 2, 3""";
    /** Altering a column or renaming the table gives a row of the catalog a new xmin, even if that is undone, and so does attaching a partition. The log does not tell when a partition is truncated, but that gives it a new file. */
    private static final String VERSIONS = """
            SELECT c.oid, md5(concat_ws(' ', c.oid, t.xmin,
                (SELECT string_agg(attnum || ':' || a.xmin, ',' ORDER BY attnum) FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0),
                (SELECT string_agg(concat_ws(':', relid::oid, pg_relation_filenode(relid), i.xmin), ',' ORDER BY relid)
                 FROM pg_partition_tree(c.oid) LEFT JOIN pg_inherits i ON inhrelid = relid)))
            FROM pg_class c JOIN pg_type t ON t.oid = reltype WHERE c.oid = ANY (?::oid[])""";
    /**
     * Renaming an enum's label or altering a composite type changes the text of stored values, at any depth, and writes no row.
     * It is a word of its own in the table's version, unless it may change the key.
     */
    private static final String TYPE_VERSIONS = """
            WITH RECURSIVE used(owner, type, keyed) AS (
                SELECT attrelid, atttypid, EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND (indisprimary OR indisreplident) AND attnum = ANY (indkey))
                FROM pg_attribute WHERE attrelid = ANY (?::oid[]) AND attnum > 0
                UNION SELECT owner, part, keyed FROM used JOIN pg_type t ON t.oid = type AND typnamespace <> 'pg_catalog'::regnamespace, LATERAL (
                    VALUES (typbasetype), (typelem)
                    UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0
                    UNION ALL SELECT rngsubtype FROM pg_range r WHERE typtype IN ('r', 'm') AND t.oid::text IN (rngtypid::text, to_jsonb(r) ->> 'rngmultitypid')) parts(part))
            SELECT owner, CASE WHEN bool_or(keyed) THEN '+' ELSE ' ' END || md5(string_agg(version, ',' ORDER BY version)) FROM used JOIN pg_type t ON t.oid = type, LATERAL (
                SELECT e.oid || ':' || e.xmin FROM pg_enum e WHERE enumtypid = t.oid
                UNION ALL SELECT concat_ws(':', attrelid, attnum, a.xmin) FROM pg_attribute a WHERE attrelid = typrelid AND attnum > 0) versions(version)
            GROUP BY owner""";
    /** A key whose check may be deferred does not tell rows apart while they change. */
    private static final String COLUMNS = """
            SELECT attrelid, attname, format_type(atttypid, atttypmod) || CASE WHEN attgenerated = '' THEN '' ELSE ' generated' END,
                CASE WHEN item.typnamespace = 'pg_catalog'::regnamespace THEN item.typname END, greatest(atttypmod, own.typtypmod),
                CASE WHEN item.oid = base.oid THEN 0 WHEN item.typdelim = ',' THEN greatest(attndims, own.typndims, 1) ELSE 2 END,
                (SELECT array_position((indkey::int2[])[0:indnkeyatts - 1], attnum) FROM pg_index
                 WHERE indrelid = attrelid AND indimmediate AND (indisprimary OR indisreplident) ORDER BY indisprimary DESC LIMIT 1)
            FROM pg_attribute JOIN pg_type own ON own.oid = atttypid
            JOIN pg_type base ON base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
            JOIN pg_type item ON item.oid = coalesce((SELECT oid FROM pg_type WHERE oid = base.typelem AND typarray = base.oid), base.oid)
            WHERE attrelid = ANY (?::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum""";

    private PostgresTables() {}

    static List<SourceTable> read(SqlConnection connection, BiPredicate<String, String> wanted) {
        List<List<String>> tables = connection.rows(TABLES).stream()
                .filter(table -> wanted.test(table.get(1), table.get(2)))
                .toList();
        String ids = tables.stream().map(table -> table.get(0)).collect(joining(",", "{", "}"));
        Map<String, String> versions = Stream.of(VERSIONS, TYPE_VERSIONS)
                .flatMap(query -> connection.rows(query, ids).stream())
                .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1), String::concat));
        Map<String, List<List<String>>> columns =
                connection.rows(COLUMNS, ids).stream().collect(Collectors.groupingBy(row -> row.get(0)));
        return tables.stream()
                .filter(table -> columns.containsKey(table.get(0)))
                .map(table -> table(
                        table.get(1),
                        table.get(2),
                        table.get(3).equals("t") ? versions.getOrDefault(table.get(0), "") : SourceTable.VIEW,
                        columns.getOrDefault(table.get(0), List.of())))
                .toList();
    }

    private static SourceTable table(String schema, String name, String version, List<List<String>> columns) {
        return new SourceTable(
                schema,
                name,
                version,
                SourceTable.Shape.COLUMNS,
                columns.stream()
                        .map(column -> new SourceColumn(
                                column.get(1),
                                column.get(2),
                                type(column.get(3), Integer.parseInt(column.get(4)), Integer.parseInt(column.get(5)))))
                        .toList(),
                IntStream.range(0, columns.size())
                        .boxed()
                        .filter(i -> !columns.get(i).get(6).isEmpty())
                        .sorted(Comparator.comparing(
                                i -> Integer.valueOf(columns.get(i).get(6))))
                        .toList());
    }

    private static String type(String name, int modifier, int dimensions) {
        String item = switch (name) {
            case "bool" -> "BOOLEAN";
            case "int2", "int4" -> "INTEGER";
            case "int8", "oid" -> "BIGINT";
            case "float4" -> "FLOAT";
            case "float8" -> "DOUBLE";
            case "numeric" -> SourceColumn.decimal((modifier - 4) >> 16, (modifier - 4) & 0xffff);
            case "date", "time", "timestamp", "uuid" -> name.toUpperCase(Locale.ROOT);
            case "timestamptz" -> SourceColumn.INSTANT;
            case "bytea" -> SourceColumn.BYTES;
            default -> SourceColumn.TEXT;
        };
        return dimensions == 0 ? item : dimensions == 1 ? item + "[]" : SourceColumn.TEXT;
    }
}
