package dev.growler.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.GrowlerException;
import dev.growler.parser.lexer.Span;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Runs the parser where Calcite cannot be found, to show what does without it. */
class ColdStartTest {
    @Test
    void queriesAndTypesNeedNoCalcite() throws Exception {
        withoutCalcite("WITH x AS (SELECT 1) FROM x, t VERSION AS OF 1");
        withoutCalcite("SET threads = 1");
    }

    @Test
    void ourOwnStatementsDo() {
        assertThatThrownBy(() -> withoutCalcite("DELETE FROM t")).hasMessageContaining("calcite");
    }

    @SuppressWarnings("unchecked")
    private static void withoutCalcite(String sql) throws Exception {
        URL[] path = {home(Reader.class), home(StatementParser.class), home(GrowlerException.class)};
        try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Object reader =
                    loader.loadClass(Reader.class.getName()).getConstructor().newInstance();
            assertThat(reader).isNotInstanceOf(Reader.class);
            ((Consumer<String>) reader).accept(sql);
        }
    }

    private static URL home(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    public static final class Reader implements Consumer<String> {
        @Override
        public void accept(String sql) {
            var statement = new Span(sql, 0);
            StatementParser.parseType("STRUCT(a INTEGER[])");
            TableReferences.find(statement);
            StatementParser.subject(statement);
            StatementParser.parse(statement);
        }
    }
}
