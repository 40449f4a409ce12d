package dev.growler.parser;

import dev.growler.parser.ast.Explain;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.SortKey;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.TransformCall;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.grammar.Grammar;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Attachments;
import dev.growler.parser.syntax.Fragments;
import dev.growler.parser.syntax.TokenCursor;
import dev.growler.parser.syntax.TypeParser;
import java.util.Optional;

/** The parser's entrance. Calcite is loaded only for statements that DuckDB cannot run as they are. */
public final class StatementParser {
    private StatementParser() {}

    /**
     * Parses one statement, which may end with a semicolon.
     *
     * @throws dev.growler.common.GrowlerException if it is malformed or not supported
     */
    public static Statement parse(Span statement) {
        var tokens = new Tokens(statement);
        Punctuation.check(tokens);
        return follow(StatementClassifier.route(tokens, 0), tokens, 0);
    }

    /** Parses a type as a user writes it, or as DuckDB's DESCRIBE prints it. */
    public static TypeName parseType(String text) {
        var tokens = new Tokens(new Span(text, 0));
        Punctuation.check(tokens);
        return TypeParser.readWhole(new TokenCursor(tokens, 0));
    }

    /** Parses one term of PARTITIONED BY. */
    public static TransformCall parsePartitionField(Span text) {
        var tokens = new Tokens(text);
        Punctuation.check(tokens);
        return Grammar.partitionField(tokens);
    }

    /** Parses one term of SORTED BY. */
    public static SortKey parseSortKey(Span text) {
        var tokens = new Tokens(text);
        Punctuation.check(tokens);
        return Grammar.sortKey(tokens);
    }

    /** The table or view that the statement changes or describes. Reads only its first words, and never fails. */
    public static Optional<Name> subject(Span statement) {
        return Subjects.of(new Tokens(statement));
    }

    /**
     * Whether the statement is a query, SHOW, DESCRIBE, EXPLAIN, COPY INTO, DISCOVER, SYNC, CHECK TABLE or a call of our procedures. Reads only
     * its first words, and never fails.
     */
    public static boolean returnsRows(Span statement) {
        StatementClass route = StatementClassifier.route(new Tokens(statement), 0);
        return route instanceof StatementClass.ToQuery
                || route instanceof StatementClass.Explained
                || (route instanceof StatementClass.ToGrammar grammar && grammar.returnsRows());
    }

    /** Whether the statement is a {@link Query}. Reads only its first words, and never fails. */
    public static boolean isQuery(Span statement) {
        return StatementClassifier.route(new Tokens(statement), 0) instanceof StatementClass.ToQuery;
    }

    /** Whether the statement is {@link Native}. Reads only its first words, and never fails. */
    public static boolean isNative(Span statement) {
        return StatementClassifier.route(new Tokens(statement), 0) instanceof StatementClass.ToNative;
    }

    /** Checks that a condition which was given as text is whole, so that it can be wrapped in SQL. */
    public static void checkCondition(Span text) {
        var tokens = new Tokens(text);
        Punctuation.check(tokens);
        var cursor = new TokenCursor(tokens, 0);
        Fragments.expression(cursor);
        if (!cursor.peek().text().isEmpty()) {
            throw cursor.expected("the end of the condition");
        }
    }

    private static Statement follow(StatementClass route, Tokens tokens, int start) {
        if (route instanceof StatementClass.Refused refused) {
            throw refused.error();
        }
        if (route instanceof StatementClass.Explained explained) {
            return new Explain(explained.analyze(), follow(explained.route(), tokens, explained.start()));
        }
        if (route instanceof StatementClass.ToGrammar) {
            return Grammar.statement(tokens, start);
        }
        if (route instanceof StatementClass.ToAttachments) {
            return Attachments.read(new TokenCursor(tokens, start));
        }
        Span text = tokens.span(start, tokens.end());
        return route instanceof StatementClass.ToQuery ? new Query(text) : new Native(text);
    }
}
