package dev.growler.parser.grammar;

import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Cursor;
import java.io.StringReader;

/** Runs the generated parser. Nothing of Calcite is loaded before this class is. */
public final class Grammar {
    private Grammar() {}

    /** Parses the statement that starts at the given token. */
    public static Statement statement(Tokens tokens, int start) {
        var cursor = new Cursor(tokens, start);
        var parser = new GrowlerParser(new StringReader(Mask.of(tokens, start)));
        parser.token_source.cursor = cursor;
        parser.token_source.origin = cursor.peek().offset();
        try {
            return parser.GrowlerStatementEof().statement();
        } catch (ParseException e) {
            throw Mismatch.explain(e, parser.token_source.cursorAfter(e.currentToken));
        }
    }
}
