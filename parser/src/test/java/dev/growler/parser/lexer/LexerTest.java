package dev.growler.parser.lexer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.parser.lexer.Token.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LexerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            größe$1          | WORD        | größe$1
            "a ""b"          | QUOTED_NAME | a "b
            `a``b`           | QUOTED_NAME | a`b
            'it''s \\'       | STRING      | it's \\
            E'\\'\\x41\\102' | STRING      | 'AB
            e'\\xC3\\xA9'    | STRING      | é
            $$it's; --$$     | STRING      | it's; --
            $a$ $$ $a$       | STRING      | ~ $$ ~
            1_000.5e-3       | NUMBER      | 1_000.5e-3
            .5               | NUMBER      | .5
            $name            | PARAMETER   | name
            ?2               | PARAMETER   | 2
            ->>              | SYMBOL      | ->>
            //               | SYMBOL      | //
            /* a /* b */ */  | COMMENT     | /* a /* b */ */
            """)
    void readsOneToken(String text, Kind kind, String value) {
        assertThat(Lexer.allTokens(new Span(text, 7))).singleElement().satisfies(token -> {
            assertThat(token).isEqualTo(new Token(kind, text, 7));
            assertThat(token.value()).isEqualTo(value);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"'a", "'a''", "E'a\\'", "E'\\", "\"a", "$a$ b $$", "/* /* */"})
    void whatIsLeftOpenEndsTheText(String text) {
        assertThat(Lexer.tokens(new Span(text, 0))).containsExactly(new Token(Kind.UNTERMINATED, text, 0));
    }

    @Test
    void aCommentMayStartInsideAnOperator() {
        assertThat(texts("1//* x */2--3\n*-4")).containsExactly("1", "/", "2", "*", "-", "4");
    }

    @Test
    void skipsAByteOrderMarkAndPastedSpaces() {
        assertThat(texts("\uFEFFSELECT\u00A01")).containsExactly("SELECT", "1");
    }

    @Test
    void onlyAsciiLettersFoldIntoKeywords() {
        assertThat(new Token(Kind.WORD, "sEt", 0).is("SET")).isTrue();
        assertThat(new Token(Kind.WORD, "ſet", 0).is("SET")).isFalse();
    }

    private static List<String> texts(String text) {
        return Lexer.tokens(new Span(text, 0)).stream().map(Token::text).toList();
    }
}
