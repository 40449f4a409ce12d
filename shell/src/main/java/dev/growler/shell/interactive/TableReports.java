package dev.growler.shell.interactive;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.shell.run.ErrorPrinter;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What {@code .schema}, {@code .snapshots}, {@code .health}, {@code .lineage} and {@code .partitions} show. The charts are queries of the metadata tables. */
record TableReports(InteractiveShell shell, NameLookup lookup) {
    private static final int BAR = 20;
    private static final int SHORT_BAR = 8;
    private static final Pattern TIME_FIELD = Pattern.compile("partitioned by (year|month|hour)\\((.+?)\\)");

    void definitions(String name) throws SQLException {
        List<NameLookup.Table> tables = name.isEmpty() ? lookup.tables(List.of()) : List.of(find(name));
        for (NameLookup.Table table : tables) {
            try {
                lookup.rows(Sql.of("SHOW CREATE TABLE ?", table.sql("")), "create_statement")
                        .forEach(text -> shell.show(text + ";"));
            } catch (SQLException e) {
                shell.say(ErrorPrinter.messageOf(e));
            }
        }
    }

    /** The latest comes first, so that a limit on rows leaves out the oldest. */
    void snapshots(String name) throws SQLException {
        NameLookup.Table table = find(name);
        shell.run(Sql.of(
                        """
                SELECT unnest(string_split(line, chr(10))) AS "snapshots, with the table's size" FROM (
                        SELECT rtrim(format('{}  {:>19}  {:<9} {:>10} {} {}', strftime(committed_at, '%Y-%m-%d %H:%M'), snapshot_id, operation, ?, ?,
                                            (SELECT coalesce(string_agg(name, ', ' ORDER BY name ASC), '') FROM ? r WHERE r.snapshot_id = s.snapshot_id)))
                               || chr(10) || '    ' || concat_ws(', ', nullif(inserted, '0') || ' inserted',
                                   nullif(summary['growler.rows-updated'], '0') || ' updated', nullif(summary['growler.rows-deleted'], '0') || ' deleted',
                                   CASE WHEN summary['growler.upkeep'] IS NOT NULL THEN 'upkeep' END,
                                   summary['growler.script'], coalesce('run ' || summary['growler.run-id'], 'another engine')) AS line
                        FROM (SELECT *, coalesce(TRY_CAST(summary['total-files-size'] AS BIGINT), 0) AS bytes,
                                     summary[if(operation = 'append', 'added-records', 'growler.rows-inserted')] AS inserted FROM ?) s
                        ORDER BY committed_at DESC)
                """,
                        size(),
                        Sql.of("rpad(?, ?, ' ')", bar(SHORT_BAR), Sql.number(SHORT_BAR)),
                        table.sql("$refs"),
                        table.sql("$snapshots"))
                .text());
    }

    void health() {
        shell.run(Sql.of("""
                        SELECT table_name AS "table", data_files AS files, small_files AS small, format('{:.0f}%', deleted_share * 100) AS deleted,
                               ? AS size, ? AS " ", format_bytes(reclaimable_bytes) AS history, coalesce(advice, '') AS advice
                        FROM (SELECT *, live_bytes AS bytes FROM table_health()) ORDER BY table_name ASC
                        """, size(), bar(SHORT_BAR)).text());
    }

    /** Each view hangs below what it reads. One that has several sources appears below each, but its own readers only once. */
    void lineage() {
        shell.run(Sql.of("""
      WITH RECURSIVE views AS (FROM materialized_views()),
      edges AS (SELECT unnest(if(sources = [], [NULL], sources)) AS source, view_name AS name FROM views),
      branches AS (SELECT *, name = max(name) OVER (PARTITION BY source) AS last, source IS NOT DISTINCT FROM min(source) OVER (PARTITION BY name) AS first FROM edges),
      tree AS (
        SELECT DISTINCT coalesce(source, name) AS name, [coalesce(source, name)] AS path, '' AS branch, '' AS indent, true AS opens
        FROM edges WHERE source IS NULL OR source NOT IN (SELECT view_name FROM views)
        UNION ALL
        SELECT b.name, path || [b.name], indent || if(last, '└─ ', '├─ '), indent || if(last, '   ', '│  '), first
        FROM tree JOIN branches b ON b.source = tree.name WHERE opens AND NOT list_contains(path, b.name))
      SELECT branch || name AS lineage, CASE WHEN stale THEN 'stale' WHEN NOT stale THEN 'fresh' ELSE '' END AS state,
        coalesce(last_refresh_mode || strftime(last_refresh_time, ', %Y-%m-%d %H:%M'), '') AS "last refresh"
      FROM tree LEFT JOIN views ON view_name = name ORDER BY path ASC
      """).text());
    }

    void partitions(String name) throws SQLException {
        NameLookup.Table table = find(name);
        Sql files = table.sql("$data_files");
        List<String> fields =
                lookup.rows(Sql.of("DESCRIBE ?", files), "column_name").contains("partition")
                        ? lookup.rows(Sql.of("DESCRIBE SELECT partition.* FROM ?", files), "column_name")
                        : List.of();
        if (fields.isEmpty()) {
            shell.say("Table " + name + " is not partitioned.");
            return;
        }
        Set<String> timed = timeFields(table);
        shell.run(Sql.of(
                        """
                SELECT ?, rows, files, ? AS size, ? AS " "
                FROM (SELECT partition AS p, sum(record_count) AS rows, count(*) AS files, sum(file_size_in_bytes) AS bytes FROM ? GROUP BY ALL)
                ORDER BY p ASC
                """,
                        Sql.list(
                                fields,
                                field -> Sql.of("? AS ?", value(field, timed.contains(field)), Sql.name(field))),
                        size(),
                        bar(BAR),
                        files)
                .text());
    }

    /** The partition fields that are years, months or hours, if they have their usual names. */
    private Set<String> timeFields(NameLookup.Table table) throws SQLException {
        var fields = new HashSet<String>();
        lookup.rows(Sql.of("DESCRIBE ?", table.sql("")), "extra")
                .forEach(notes -> TIME_FIELD
                        .matcher(notes)
                        .results()
                        .forEach(field -> fields.add(field.group(2).replace("\"", "") + "_" + field.group(1))));
        return fields;
    }

    /** Iceberg counts years, months and hours from 1970, which nobody can read. */
    private static Sql value(String field, boolean timed) {
        Sql stored = Sql.of("p.?", Sql.name(field));
        if (!timed) {
            return stored;
        }
        String unit = field.substring(field.lastIndexOf('_') + 1);
        return Sql.of(
                "strftime(TIMESTAMP '1970-01-01' + ? * CAST(? AS INTERVAL), ?)",
                stored,
                Sql.string("1 " + unit),
                Sql.string(Map.of("year", "%Y", "month", "%Y-%m", "hour", "%Y-%m-%d %H:00")
                        .get(unit)));
    }

    private static Sql size() {
        return Sql.of("format_bytes(CAST(bytes AS BIGINT))");
    }

    private static Sql bar(int cells) {
        return Sql.of("rtrim(bar(bytes, 0, greatest(max(bytes) OVER (), 1), ?))", Sql.number(cells));
    }

    private NameLookup.Table find(String written) throws SQLException {
        var tokens = new Tokens(new Span(written, 0));
        List<String> dotted = NameLookup.nameAt(tokens, 0);
        List<String> name = tokens.end() == 2 * dotted.size() - 1 ? dotted : List.of(written);
        Optional<NameLookup.Table> table = lookup.table(name);
        if (table.isEmpty()) {
            List<String> known = lookup.tables(List.of()).stream()
                    .map(NameLookup.Table::name)
                    .toList();
            throw new SQLException(
                    "Table " + written + " does not exist" + Names.suggestion(written, known),
                    SqlState.UNKNOWN_TABLE.code());
        }
        return table.get();
    }
}
