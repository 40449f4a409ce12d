package dev.growler.parser;

import dev.growler.common.GrowlerException;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Phrase;
import dev.growler.parser.syntax.Refusal;
import dev.growler.parser.syntax.SyntaxErrors;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The statements that are refused by name. One that joins the grammar leaves this list. */
final class UnsupportedStatements {
    private static final String NO_EXTENSIONS = "DuckDB's extensions are never downloaded or loaded";
    private static final String USE_A_SCHEMA = "choose the schema with USE";

    private static final List<Refusal> REFUSALS = List.of(
            Refusal.of("SAVEPOINT|RELEASE|ROLLBACK TO").advising("a failed statement undoes only itself"),
            Refusal.of("SET TRANSACTION").advising("use BEGIN [READ ONLY]"),
            Refusal.of("ALTER VIEW").advising("use CREATE OR REPLACE VIEW"),
            Refusal.of("ALTER", "SCHEMA|NAMESPACE|DATABASE|SEQUENCE|INDEX"),
            Refusal.of("CREATE", "[OR REPLACE]", "RECURSIVE VIEW").advising("use WITH RECURSIVE in the view's query"),
            Refusal.of("CREATE|DROP", "[OR REPLACE]", "MATERIALIZED VIEW").advising("use a view or a table"),
            Refusal.of("CREATE|DROP", "[OR REPLACE]", "[UNIQUE]", "INDEX")
                    .advising("Iceberg tables have no indexes; use PARTITIONED BY or SORTED BY"),
            Refusal.of("CREATE|DROP", "DATABASE|CATALOG").advising("tables are grouped by CREATE SCHEMA"),
            Refusal.of("CREATE|DROP", "[OR REPLACE]", "[PERSISTENT|TEMPORARY]", "SECRET|TRIGGER"),
            Refusal.of("REPLACE TABLE").advising("use CREATE OR REPLACE TABLE"),
            Refusal.of("SHOW PARTITIONS").advising("query the metadata table \"t$partitions\""),
            Refusal.of("INSERT OR", "REPLACE|IGNORE").advising("use MERGE"),
            Refusal.of(
                    "COPY FROM DATABASE|EXPORT DATABASE|IMPORT DATABASE|PRAGMA IMPORT_DATABASE|PRAGMA COPY_DATABASE"),
            Refusal.of("CONNECT|DISCONNECT"),
            Refusal.of("[FORCE]", "INSTALL|LOAD").advising(NO_EXTENSIONS),
            Refusal.of("PREPARE|EXECUTE|DEALLOCATE").advising("use variables, or JDBC's prepared statements"),
            Refusal.of("[FORCE]", "CHECKPOINT").advising("every commit is already durable"),
            Refusal.of("ANALYZE|ANALYSE|GRANT|REVOKE"));

    private static final Phrase SETTING = Phrase.of("SET|RESET|PRAGMA", "[GLOBAL|SESSION|LOCAL]");
    private static final Map<String, String> SETTINGS = Map.of(
            "schema", USE_A_SCHEMA,
            "search_path", USE_A_SCHEMA,
            "autoinstall_known_extensions", NO_EXTENSIONS,
            "autoload_known_extensions", NO_EXTENSIONS);

    private UnsupportedStatements() {}

    static Optional<GrowlerException> find(Tokens tokens, int start) {
        int offset = tokens.get(start).offset();
        if (copiesFromFile(tokens, start)) {
            return Optional.of(SyntaxErrors.notSupported("COPY ... FROM", "use COPY INTO t FROM 'file'", offset));
        }
        OptionalInt setting = SETTING.end(tokens, start);
        if (setting.isPresent()) {
            String name = tokens.get(setting.getAsInt()).value().toLowerCase(Locale.ROOT);
            String advice = SETTINGS.get(name);
            if (advice != null) {
                return Optional.of(SyntaxErrors.notSupported(tokens.keyword(start) + " " + name, advice, offset));
            }
        }
        return Refusal.find(REFUSALS, tokens, start);
    }

    /** Whether the statement is {@code COPY table [(columns)] FROM}. */
    static boolean copiesFromFile(Tokens tokens, int start) {
        if (!tokens.are(start, "COPY") || tokens.are(start + 1, "INTO") || tokens.are(start + 1, "FROM")) {
            return false;
        }
        int next = tokens.after(start + 1);
        while (tokens.are(next, ".")) {
            next += 2;
        }
        return tokens.are(tokens.are(next, "(") ? tokens.after(next) : next, "FROM");
    }
}
