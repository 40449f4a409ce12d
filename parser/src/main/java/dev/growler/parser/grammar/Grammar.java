package dev.growler.parser.grammar;

import dev.growler.parser.ast.SortKey;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.TransformCall;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.TokenCursor;
import java.io.StringReader;

/** Runs the generated parser. Nothing of Calcite is loaded before this class is. */
public final class Grammar {
    private interface Production<T> {
        T read(GrowlerParser parser) throws ParseException;
    }

    private Grammar() {}

    /** Parses the statement that starts at the given token. */
    public static Statement statement(Tokens tokens, int start) {
        return parse(tokens, start, GrowlerParser::GrowlerStatementEof).statement();
    }

    public static TransformCall partitionField(Tokens tokens) {
        return parse(tokens, 0, GrowlerParser::PartitionFieldEof);
    }

    public static SortKey sortKey(Tokens tokens) {
        return parse(tokens, 0, GrowlerParser::SortTermEof);
    }

    private static <T> T parse(Tokens tokens, int start, Production<T> production) {
        var cursor = new TokenCursor(tokens, start);
        var parser = new GrowlerParser(new StringReader(Mask.of(tokens, start)));
        parser.token_source.cursor = cursor;
        parser.token_source.origin = cursor.peek().offset();
        try {
            return production.read(parser);
        } catch (ParseException e) {
            throw Mismatch.explain(e, parser.token_source.cursorAfter(e.currentToken));
        }
    }
}
