package dev.growler.shell.interactive;

import static org.jline.utils.AttributedStyle.DEFAULT;

import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import java.util.Locale;
import java.util.Set;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours an entry by the tokens that the engine will see. */
final class SqlHighlighter implements Highlighter {
    /** Words that often name columns are left out. */
    private static final Set<String> KEYWORDS = Set.of("""
            ALL ALTER AND ANTI AS ASC ASOF BEGIN BETWEEN BY CALL CASE CAST COMMIT COPY CREATE CROSS DEFAULT DELETE DESC
            DESCRIBE DISTINCT DROP ELSE END EXCEPT EXISTS EXPLAIN FALSE FOR FROM FULL GROUP HAVING IF ILIKE IN INNER
            INSERT INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT MATCHED MERGE NOT NULL OFFSET ON OR ORDER
            OUTER OVER OVERWRITE PARTITION PARTITIONED PIVOT QUALIFY RECURSIVE REPLACE RESET RIGHT ROLLBACK SCHEMA
            SELECT SEMI SET SHOW SORTED SUMMARIZE TABLE TBLPROPERTIES TEMPORARY THEN TO TRUE TRUNCATE UNION UNPIVOT
            UPDATE USE USING VALUES VIEW WHEN WHERE WINDOW WITH""".split("\\s+"));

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
            case WORD ->
                KEYWORDS.contains(token.text().toUpperCase(Locale.ROOT))
                        ? DEFAULT.bold().foreground(AttributedStyle.BLUE)
                        : DEFAULT;
            case STRING -> DEFAULT.foreground(AttributedStyle.GREEN);
            case NUMBER -> DEFAULT.foreground(AttributedStyle.MAGENTA);
            case PARAMETER -> DEFAULT.foreground(AttributedStyle.CYAN);
            case UNTERMINATED -> DEFAULT.foreground(AttributedStyle.YELLOW);
            case COMMENT -> DEFAULT.faint();
            case QUOTED_NAME, SYMBOL -> DEFAULT;
        };
    }
}
