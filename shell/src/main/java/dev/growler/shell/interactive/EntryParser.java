package dev.growler.shell.interactive;

import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine whether Enter ends the entry or starts another line of it, and which word Tab completes. */
final class EntryParser implements Parser {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\d_]*$");

    @Override
    public ParsedLine parse(String entry, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !isFinished(entry)) {
            throw new EOFError(-1, cursor, "The statement has no semicolon yet");
        }
        String before = entry.substring(0, Math.min(cursor, entry.length()));
        return new Word(entry, cursor, context == ParseContext.COMPLETE ? before.substring(wordStart(before)) : "");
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

    private static int wordStart(String before) {
        if (DotCommand.isCommand(before)) {
            String[] words = before.stripLeading().split("\\s+", 2);
            if (words.length == 1
                    || !DotCommand.named(words[0])
                            .map(DotCommand::parameter)
                            .orElse("")
                            .contains("TABLE")) {
                return before.length() - words[words.length - 1].length();
            }
        }
        List<Token> tokens = Lexer.tokens(new Span(before, 0));
        Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
        if (last != null && last.kind() == Token.Kind.UNTERMINATED) {
            return last.offset() + (last.text().startsWith("'") ? 1 : 0);
        }
        return NAME.matcher(before)
                .region(last == null ? 0 : last.offset(), before.length())
                .results()
                .findFirst()
                .orElseThrow()
                .start();
    }

    /** What has been typed of the word at the cursor. Candidates come with their quotes. */
    private record Word(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }
}
