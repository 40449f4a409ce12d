package dev.growler.parser.lexer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScriptTest {
    @Test
    void splitsAtSemicolonsOutsideStringsAndComments() {
        assertThat(Script.split(new Span("SELECT ';'; ; /* ; */ SELECT $$;$$ -- ;\n", 100)))
                .containsExactly(new Span("SELECT ';'", 100), new Span("SELECT $$;$$", 122));
    }

    @Test
    void keepsAnOpenStringForTheParserToReport() {
        assertThat(Script.split(new Span("SELECT 'a; SELECT 2;", 0))).hasSize(1);
    }

    @Test
    void isCompleteOnlyAfterASemicolon() {
        assertThat(Script.isComplete("SELECT 1; -- done")).isTrue();
        assertThat(Script.isComplete("SELECT 1; SELECT 2")).isFalse();
        assertThat(Script.isComplete("SELECT ';")).isFalse();
        assertThat(Script.isComplete("SELECT 1; /* open")).isFalse();
    }
}
