package dev.growler.shell.interactive;

import static org.jline.utils.AttributedStyle.DEFAULT;

import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours an entry by the tokens that the engine will see. */
final class SqlHighlighter implements Highlighter {
    @Override
    public AttributedString highlight(LineReader reader, String entry) {
        AttributedStringBuilder styled = new AttributedStringBuilder();
        int position = 0;
        for (Token token : Lexer.allTokens(new Span(entry, 0))) {
            styled.append(shown(entry.substring(position, token.offset())));
            styled.append(shown(token.text()), style(token));
            position = token.end();
        }
        return styled.append(shown(entry.substring(position))).toAttributedString();
    }

    /** A pasted control character must not reach the terminal. JLine lays out line breaks and tabs itself. */
    private static String shown(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }

    private static AttributedStyle style(Token token) {
        return switch (token.kind()) {
            case WORD -> Keywords.has(token.text()) ? DEFAULT.bold().foreground(AttributedStyle.BLUE) : DEFAULT;
            case STRING -> DEFAULT.foreground(AttributedStyle.GREEN);
            case NUMBER -> DEFAULT.foreground(AttributedStyle.MAGENTA);
            case PARAMETER -> DEFAULT.foreground(AttributedStyle.CYAN);
            case UNTERMINATED -> DEFAULT.foreground(AttributedStyle.YELLOW);
            case COMMENT -> DEFAULT.faint();
            case QUOTED_NAME, SYMBOL -> DEFAULT;
        };
    }
}
