package dev.growler.shell.interactive;

import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.impl.DefaultParser;

/** Tells JLine whether Enter ends the entry or starts another line of it. */
final class EntryParser implements Parser {
    private final Parser words = new DefaultParser().quoteChars(new char[0]).escapeChars(null);

    @Override
    public ParsedLine parse(String entry, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !isFinished(entry)) {
            throw new EOFError(-1, cursor, "The statement has no semicolon yet");
        }
        return words.parse(entry, cursor, context);
    }

    @Override
    public boolean isEscapeChar(char c) {
        return false;
    }

    static boolean isFinished(String entry) {
        return DotCommand.isCommand(entry)
                || Script.isComplete(entry)
                || Lexer.tokens(new Span(entry, 0)).isEmpty();
    }
}
