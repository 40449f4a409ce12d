package dev.growler.parser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.parser.lexer.Span;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TypesTest {
    static List<Example> types() throws IOException {
        return Example.in("types.txt");
    }

    @ParameterizedTest
    @MethodSource("types")
    void parses(Example example) {
        String outline = Outline.of(new Span(example.text(), 0), type -> StatementParser.parseType(type.text()));
        assertThat(outline).isEqualTo(example.outline());
    }
}
