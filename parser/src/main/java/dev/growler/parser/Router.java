package dev.growler.parser;

import dev.growler.common.GrowlerException;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Procedure;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Cursor;
import dev.growler.parser.syntax.Errors;
import dev.growler.parser.syntax.Phrase;
import dev.growler.parser.syntax.Queries;
import dev.growler.parser.syntax.Settings;
import dev.growler.parser.syntax.WithClause;
import java.util.List;
import java.util.Optional;

/**
 * Chooses a statement's route by its first words. Only what is listed here reaches DuckDB, which would otherwise
 * change its in-memory database while the user believes that it changes Iceberg's tables.
 */
final class Router {
    /** The first words to suggest for a misspelt one. */
    private static final List<String> VERBS = List.of("""
            SELECT FROM WITH VALUES TABLE PIVOT UNPIVOT SUMMARIZE INSERT UPDATE DELETE MERGE TRUNCATE CREATE DROP USE \
            SHOW DESCRIBE EXPLAIN SET RESET PRAGMA CALL COPY ALTER COMMENT BEGIN COMMIT ROLLBACK ASSERT PUBLISH OPTIMIZE \
            VACUUM CHECK ATTACH DETACH DISCOVER SYNC\
            """.split(" ", -1));

    private static final Phrase TEMPORARY_RELATION =
            Phrase.of("CREATE", "[OR REPLACE]", "[LOCAL]", "TEMP|TEMPORARY", "TABLE|VIEW|RECURSIVE VIEW");
    private static final Phrase CONNECTION_OBJECT =
            Phrase.of("CREATE|DROP", "[OR REPLACE]", "[TEMP|TEMPORARY]", "MACRO|FUNCTION|TYPE|SEQUENCE");
    private static final Phrase CHANGE = Phrase.of("INSERT|UPDATE|DELETE|MERGE");

    private Router() {}

    static Route route(Tokens tokens, int start) {
        Optional<GrowlerException> refusal = UnsupportedStatements.find(tokens, start);
        if (refusal.isPresent()) {
            return new Route.Refused(refusal.get());
        }
        return switch (tokens.keyword(start)) {
            case "WITH" -> with(tokens, start);
            case "EXPLAIN" -> explain(tokens, start);
            case "DESCRIBE", "DESC" -> inspection(describesQuery(tokens, start));
            case "SHOW" -> inspection(Queries.startAt(tokens, start + 1) || tokens.are(start + 1, "VARIABLES"));
            case "INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "USE", "ALTER", "COMMENT" ->
                new Route.ToGrammar(false);
            case "CREATE", "DROP" ->
                TEMPORARY_RELATION.startsAt(tokens, start) || CONNECTION_OBJECT.startsAt(tokens, start)
                        ? new Route.ToNative()
                        : new Route.ToGrammar(false);
            case "BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT" -> new Route.ToGrammar(false);
            case "ASSERT", "PUBLISH", "OPTIMIZE", "VACUUM" -> new Route.ToGrammar(false);
            case "ATTACH", "DETACH" -> new Route.ToAttachments();
            case "CHECK", "DISCOVER", "SYNC" -> new Route.ToGrammar(true);
            case "SET", "RESET" -> setting(tokens, start);
            case "CALL" -> call(tokens, start);
            case "COPY" -> tokens.are(start + 1, "INTO") ? new Route.ToGrammar(true) : new Route.ToNative();
            case "PRAGMA" -> new Route.ToNative();
            case "VALUES" -> new Route.ToQuery();
            default -> Queries.startAt(tokens, start) ? new Route.ToQuery() : unknown(tokens, start);
        };
    }

    /** Whether the DESCRIBE at the index is about a query or a file, and not about a name. */
    static boolean describesQuery(Tokens tokens, int start) {
        int subject = tokens.are(start + 1, "TABLE") ? start + 2 : start + 1;
        return Queries.startAt(tokens, subject) || tokens.get(subject).kind() == Token.Kind.STRING;
    }

    private static Route inspection(boolean byDuckDb) {
        return byDuckDb ? new Route.ToQuery() : new Route.ToGrammar(true);
    }

    private static Route setting(Tokens tokens, int start) {
        boolean otherScope = tokens.are(start + 1, "GLOBAL") || tokens.are(start + 1, "LOCAL");
        Token name = tokens.get(otherScope || tokens.are(start + 1, "SESSION") ? start + 2 : start + 1);
        if (!name.isName() || !Settings.isOurs(name.value())) {
            return new Route.ToNative();
        }
        return otherScope
                ? refuse(
                        tokens.keyword(start + 1) + " for this setting",
                        "it lasts as long as the connection",
                        tokens,
                        start + 1)
                : new Route.ToGrammar(false);
    }

    private static Route call(Tokens tokens, int start) {
        Optional<Name> name = new Cursor(tokens, start + 1).tryName();
        boolean ours = name.isPresent() && Procedure.named(name.get().last()).isPresent();
        return ours ? new Route.ToGrammar(true) : new Route.ToNative();
    }

    private static Route with(Tokens tokens, int start) {
        WithClause with = WithClause.at(tokens, start);
        for (int body : with.bodies()) {
            if (CHANGE.startsAt(tokens, body)) {
                return refuse(tokens.keyword(body) + " inside WITH", "make it a statement of its own", tokens, body);
            }
        }
        return CHANGE.startsAt(tokens, with.statement()) ? route(tokens, with.statement()) : new Route.ToQuery();
    }

    private static Route explain(Tokens tokens, int start) {
        ExplainPrefix prefix = ExplainPrefix.at(tokens, start);
        if (tokens.are(prefix.statement(), "EXPLAIN")) {
            return refuse("EXPLAIN of EXPLAIN", "", tokens, prefix.statement());
        }
        Route explained = route(tokens, prefix.statement());
        if (explained instanceof Route.Refused || (prefix.hasOptions() && explained instanceof Route.ToQuery)) {
            return explained;
        }
        if (prefix.hasOptions()) {
            return refuse("EXPLAIN with options", "only a query takes them; write EXPLAIN [ANALYZE]", tokens, start);
        }
        return new Route.Explained(prefix.analyze(), prefix.statement(), explained);
    }

    private static Route unknown(Tokens tokens, int start) {
        String problem = Spelling.closest(tokens.keyword(start), VERBS)
                .map(verb -> "did you mean " + verb + "?")
                .orElse("expected a statement, such as SELECT, INSERT or CREATE TABLE");
        return new Route.Refused(Errors.syntax(tokens.get(start), problem));
    }

    private static Route refuse(String what, String advice, Tokens tokens, int culprit) {
        return new Route.Refused(
                Errors.notSupported(what, advice, tokens.get(culprit).offset()));
    }
}
