package dev.growler.parser;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Phrase;
import dev.growler.parser.syntax.Refusal;
import dev.growler.parser.syntax.SyntaxErrors;
import dev.growler.parser.syntax.TokenCursor;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The statements that are refused by name. One that joins the grammar leaves this list. */
final class UnsupportedStatements {
    private static final String NO_EXTENSIONS = "DuckDB's extensions are never downloaded or loaded";

    private static final String NO_STATISTICS = "queries use only the bounds and counts that every write records";
    private static final String NO_HIVE = "create an Iceberg table, and adopt the Parquet files with add_files";
    private static final List<Refusal> REFUSALS = List.of(
            Refusal.of("SET TRANSACTION").advising("use BEGIN [READ ONLY]"),
            Refusal.of("ALTER", "SCHEMA|NAMESPACE|DATABASE|SEQUENCE|INDEX|TYPE|MACRO|FUNCTION"),
            Refusal.of("CREATE", "[OR REPLACE]", "RECURSIVE VIEW").advising("use WITH RECURSIVE in the view's query"),
            Refusal.of("SHOW MATERIALIZED VIEWS").advising("query materialized_views()"),
            Refusal.of("CREATE|DROP", "[OR REPLACE]", "[UNIQUE]", "INDEX")
                    .advising("Iceberg tables have no indexes; use UNIQUE, PARTITIONED BY or SORTED BY"),
            Refusal.of("CREATE|DROP", "CATALOG").advising("ATTACH adds a catalog to the connection"),
            Refusal.of("CREATE|DROP", "[OR REPLACE]", "[PERSISTENT|TEMPORARY]", "SECRET|TRIGGER|ROLE"),
            Refusal.of("CREATE", "[OR REPLACE]", "GLOBAL", "TEMP|TEMPORARY")
                    .advising("a temporary object belongs to one connection"),
            Refusal.of("CREATE EXTERNAL TABLE|MSCK REPAIR|REPAIR TABLE").advising(NO_HIVE),
            Refusal.of("INSERT OVERWRITE", "[LOCAL]", "DIRECTORY").advising("use COPY (query) TO 'path'"),
            Refusal.of("LOAD DATA").advising("use COPY INTO"),
            Refusal.of("UNLOAD").advising("use COPY (query) TO 'path'"),
            Refusal.of("CACHE|UNCACHE|CLEAR CACHE")
                    .advising("columns that are read again and again are cached automatically"),
            Refusal.of("SHOW STATS").advising("use SUMMARIZE, or query the metadata table \"t$files\""),
            Refusal.of("SHOW TABLE EXTENDED").advising("use DESCRIBE EXTENDED"),
            Refusal.of("SHOW CURRENT").advising("use SELECT current_schema()"),
            Refusal.of("SHOW FUNCTIONS").advising("use SHOW MACROS, or query duckdb_functions()"),
            Refusal.of("SHOW", "SESSION|GRANTS|ROLES|CREATE SCHEMA"),
            Refusal.of("EXECUTE IMMEDIATE").advising("use PREPARE and EXECUTE"),
            Refusal.of(
                    "COPY FROM DATABASE|EXPORT DATABASE|IMPORT DATABASE|PRAGMA IMPORT_DATABASE|PRAGMA COPY_DATABASE"),
            Refusal.of("CONNECT|DISCONNECT"),
            Refusal.of("[FORCE]", "INSTALL|LOAD").advising(NO_EXTENSIONS),
            Refusal.of("GRANT|REVOKE|DENY"));

    /** Those that are about a name which follows, and so are not about a table that is called like their last word. */
    private static final List<Refusal> BEFORE_A_NAME = List.of(
            Refusal.of("DESCRIBE|DESC", "SCHEMA|NAMESPACE|DATABASE|FUNCTION|INPUT|OUTPUT"),
            Refusal.of("DESCRIBE|DESC", "HISTORY|DETAIL").advising("query the metadata table \"t$snapshots\""));

    private static final Phrase SETTING = Phrase.of("SET|RESET|PRAGMA", "[GLOBAL|SESSION|LOCAL]");
    private static final Map<String, String> SETTINGS = Map.of(
            "spark.wap.branch",
            "use SET branch",
            "spark.wap.id",
            "use SET branch and PUBLISH BRANCH",
            "spark.sql.sources.partitionoverwritemode",
            "use SET overwrite_mode",
            "autoinstall_known_extensions",
            NO_EXTENSIONS,
            "autoload_known_extensions",
            NO_EXTENSIONS);
    private static final Map<String, String> PROCEDURES = Map.of(
            "snapshot",
            NO_HIVE,
            "migrate",
            NO_HIVE,
            "rewrite_table_path",
            "move the warehouse, and then CALL relocate()",
            "compute_table_stats",
            NO_STATISTICS,
            "compute_partition_stats",
            NO_STATISTICS);

    private UnsupportedStatements() {}

    static Optional<GrowlerException> find(Tokens tokens, int start) {
        return setting(tokens, start)
                .or(() -> Refusal.find(REFUSALS, tokens, start))
                .or(() ->
                        tokens.get(start + 2).isName() ? Refusal.find(BEFORE_A_NAME, tokens, start) : Optional.empty());
    }

    /** The error for a procedure of Spark or Trino that we lack. */
    static Optional<GrowlerException> procedure(Name name) {
        String procedure = Names.fold(name.last());
        return Optional.ofNullable(PROCEDURES.get(procedure))
                .map(advice -> SyntaxErrors.notSupported("The procedure " + procedure, advice, name.offset()));
    }

    private static Optional<GrowlerException> setting(Tokens tokens, int start) {
        return SETTING.end(tokens, start).stream()
                .boxed()
                .findFirst()
                .flatMap(index -> new TokenCursor(tokens, index).tryName())
                .flatMap(name -> Optional.ofNullable(SETTINGS.get(Names.fold(name.toString())))
                        .map(advice -> SyntaxErrors.notSupported(
                                tokens.keyword(start) + " " + Names.fold(name.toString()),
                                advice,
                                tokens.get(start).offset())));
    }
}
