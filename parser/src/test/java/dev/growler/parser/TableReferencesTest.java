package dev.growler.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.growler.parser.lexer.Span;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TableReferencesTest {
    static List<Example> queries() throws IOException {
        return Example.in("references.txt");
    }

    @ParameterizedTest
    @MethodSource("queries")
    void finds(Example example) {
        assertThat(outline(example.text())).isEqualTo(example.outline());
    }

    @ParameterizedTest
    @MethodSource("queries")
    void failsCleanlyOnAnyPart(Example example) {
        for (int cut = 0; cut < example.text().length(); cut++) {
            for (String part :
                    List.of(example.text().substring(0, cut), example.text().substring(cut))) {
                assertThatCode(() -> outline(part)).as(part).doesNotThrowAnyException();
            }
        }
    }

    private static String outline(String sql) {
        return Outline.of(new Span(sql, 0), TableReferences::find);
    }
}
