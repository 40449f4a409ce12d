package dev.growler.parser;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Procedure;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Phrase;
import dev.growler.parser.syntax.QueryStart;
import dev.growler.parser.syntax.SettingNames;
import dev.growler.parser.syntax.SyntaxErrors;
import dev.growler.parser.syntax.TokenCursor;
import dev.growler.parser.syntax.WithClause;
import java.util.List;
import java.util.Optional;

/**
 * Chooses a statement's route by its first words. Only what is listed here reaches DuckDB, which would otherwise
 * change its in-memory database while the user believes that it changes Iceberg's tables.
 */
final class StatementClassifier {
    /** The first words to suggest for a misspelt one. */
    private static final List<String> VERBS = List.of("""
            SELECT FROM WITH VALUES TABLE PIVOT UNPIVOT SUMMARIZE INSERT UPDATE DELETE MERGE TRUNCATE CREATE DROP USE \
            SHOW DESCRIBE EXPLAIN SET RESET PRAGMA CALL COPY ALTER COMMENT BEGIN COMMIT ROLLBACK ASSERT PUBLISH OPTIMIZE \
            VACUUM CHECK ATTACH DETACH DISCOVER SYNC RESTORE UNDO UNDROP ERASE SAVEPOINT RELEASE PREPARE EXECUTE DEALLOCATE ANALYZE \
            CHECKPOINT REPLACE REFRESH\
            """.split(" ", -1));

    private static final Phrase TEMPORARY_RELATION =
            Phrase.of("CREATE", "[OR REPLACE]", "[LOCAL]", "TEMP|TEMPORARY", "TABLE|VIEW|RECURSIVE VIEW");
    private static final Phrase CONNECTION_OBJECT =
            Phrase.of("CREATE|DROP", "[OR REPLACE]", "[TEMP|TEMPORARY]", "MACRO|FUNCTION|TYPE|SEQUENCE");
    private static final Phrase ROUTINE =
            Phrase.of("CREATE|DROP", "[OR REPLACE]", "MACRO TABLE|MACRO|FUNCTION|TYPE", "[IF EXISTS|IF NOT EXISTS]");
    private static final Phrase CHANGE = Phrase.of("INSERT|UPDATE|DELETE|MERGE");

    private StatementClassifier() {}

    static StatementClass route(Tokens tokens, int start) {
        Optional<GrowlerException> refusal = UnsupportedStatements.find(tokens, start);
        if (refusal.isPresent()) {
            return new StatementClass.Refused(refusal.get());
        }
        return switch (tokens.keyword(start)) {
            case "WITH" -> with(tokens, start);
            case "EXPLAIN" -> explain(tokens, start);
            case "DESCRIBE", "DESC" -> inspection(describesQuery(tokens, start));
            case "SHOW" -> inspection(QueryStart.startAt(tokens, start + 1) || tokens.are(start + 1, "VARIABLES"));
            case "INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "USE", "ALTER", "COMMENT", "REPLACE" ->
                new StatementClass.ToGrammar(false);
            case "SAVEPOINT", "RELEASE", "PREPARE", "EXECUTE", "DEALLOCATE" -> new StatementClass.ToGrammar(false);
            case "ANALYZE", "ANALYSE", "CHECKPOINT", "FORCE", "REFRESH" -> new StatementClass.ToGrammar(false);
            case "CREATE", "DROP" ->
                TEMPORARY_RELATION.startsAt(tokens, start)
                                || (CONNECTION_OBJECT.startsAt(tokens, start) && !isStored(tokens, start))
                        ? new StatementClass.ToNative()
                        : new StatementClass.ToGrammar(false);
            case "BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT" -> new StatementClass.ToGrammar(false);
            case "ASSERT", "PUBLISH", "OPTIMIZE", "VACUUM", "RESTORE", "UNDO", "UNDROP", "ERASE" ->
                new StatementClass.ToGrammar(false);
            case "ATTACH", "DETACH" -> new StatementClass.ToAttachments();
            case "CHECK", "DISCOVER", "SYNC" -> new StatementClass.ToGrammar(true);
            case "SET", "RESET" -> setting(tokens, start);
            case "CALL" -> call(tokens, start);
            case "COPY" ->
                tokens.are(start + 1, "INTO") || copiesFromFile(tokens, start)
                        ? new StatementClass.ToGrammar(tokens.are(start + 1, "INTO"))
                        : new StatementClass.ToNative();
            case "PRAGMA" -> new StatementClass.ToNative();
            case "VALUES" -> new StatementClass.ToQuery();
            default -> QueryStart.startAt(tokens, start) ? new StatementClass.ToQuery() : unknown(tokens, start);
        };
    }

    /** Whether the DESCRIBE at the index is about a query or a file, and not about a name. */
    static boolean describesQuery(Tokens tokens, int start) {
        int subject = tokens.are(start + 1, "TABLE") ? start + 2 : start + 1;
        return QueryStart.startAt(tokens, subject) || tokens.get(subject).kind() == Token.Kind.STRING;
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

    /** Whether the statement is about a macro or a type whose name has a schema of the catalog. */
    private static boolean isStored(Tokens tokens, int start) {
        return ROUTINE.end(tokens, start).stream()
                .anyMatch(name -> tokens.are(name + 1, ".")
                        && !Names.match(tokens.get(name).value(), "temp"));
    }

    private static StatementClass inspection(boolean byDuckDb) {
        return byDuckDb ? new StatementClass.ToQuery() : new StatementClass.ToGrammar(true);
    }

    private static StatementClass setting(Tokens tokens, int start) {
        boolean otherScope = tokens.are(start + 1, "GLOBAL") || tokens.are(start + 1, "LOCAL");
        Token name = tokens.get(otherScope || tokens.are(start + 1, "SESSION") ? start + 2 : start + 1);
        if (!name.isName() || !SettingNames.isOurs(name.value())) {
            return new StatementClass.ToNative();
        }
        return otherScope
                ? refuse(
                        tokens.keyword(start + 1) + " for this setting",
                        "it lasts as long as the connection",
                        tokens,
                        start + 1)
                : new StatementClass.ToGrammar(false);
    }

    private static StatementClass call(Tokens tokens, int start) {
        Optional<Name> name = new TokenCursor(tokens, start + 1).tryName();
        Optional<GrowlerException> refusal = name.flatMap(UnsupportedStatements::procedure);
        if (refusal.isPresent()) {
            return new StatementClass.Refused(refusal.get());
        }
        boolean ours = name.isPresent() && Procedure.named(name.get().last()).isPresent();
        return ours ? new StatementClass.ToGrammar(true) : new StatementClass.ToNative();
    }

    private static StatementClass with(Tokens tokens, int start) {
        WithClause with = WithClause.at(tokens, start);
        for (int body : with.bodies()) {
            if (CHANGE.startsAt(tokens, body)) {
                return refuse(tokens.keyword(body) + " inside WITH", "make it a statement of its own", tokens, body);
            }
        }
        return CHANGE.startsAt(tokens, with.statement())
                ? route(tokens, with.statement())
                : new StatementClass.ToQuery();
    }

    private static StatementClass explain(Tokens tokens, int start) {
        ExplainPrefix prefix = ExplainPrefix.at(tokens, start);
        if (tokens.are(prefix.statement(), "EXPLAIN")) {
            return refuse("EXPLAIN of EXPLAIN", "", tokens, prefix.statement());
        }
        StatementClass explained = route(tokens, prefix.statement());
        if (explained instanceof StatementClass.Refused
                || (prefix.hasOptions() && explained instanceof StatementClass.ToQuery)) {
            return explained;
        }
        if (prefix.hasOptions()) {
            return refuse("EXPLAIN with options", "only a query takes them; write EXPLAIN [ANALYZE]", tokens, start);
        }
        return new StatementClass.Explained(prefix.analyze(), prefix.statement(), explained);
    }

    private static StatementClass unknown(Tokens tokens, int start) {
        String problem = Spelling.closest(tokens.keyword(start), VERBS)
                .map(verb -> "did you mean " + verb + "?")
                .orElse("expected a statement, such as SELECT, INSERT or CREATE TABLE");
        return new StatementClass.Refused(SyntaxErrors.syntax(tokens.get(start), problem));
    }

    private static StatementClass refuse(String what, String advice, Tokens tokens, int culprit) {
        return new StatementClass.Refused(
                SyntaxErrors.notSupported(what, advice, tokens.get(culprit).offset()));
    }
}
