package dev.growler.shell.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryParserTest {
    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1;", "SELECT\n1; -- done", "", "-- a comment", " .help"})
    void enterRuns(String entry) {
        assertThat(EntryParser.isFinished(entry)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1", "SELECT ';", "SELECT 1 -- ;", "SELECT 1; SELECT", "/* ;", "SELECT $$;"})
    void enterStartsAnotherLine(String entry) {
        assertThat(EntryParser.isFinished(entry)).isFalse();
    }
}
