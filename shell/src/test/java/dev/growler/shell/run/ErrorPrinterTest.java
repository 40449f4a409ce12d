package dev.growler.shell.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.shell.script.ScriptReader;
import dev.growler.shell.script.ScriptSource;
import dev.growler.shell.script.ScriptStatement;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ErrorPrinterTest {
    @Test
    void theCaretStandsUnderTheCulpritAfterTabsAndWideCharacters() {
        assertThat(complaintAboutNope("-- One.\nSELECT\n\t'氷山', nope FROM t;\n"))
                .isEqualTo("""
                load.sql:3:8: No such column
                      '氷山', nope FROM t;
                              ^
                """);
    }

    @Test
    void aLongLineIsCutAroundTheCulprit() {
        String complaint = complaintAboutNope("SELECT " + "1, ".repeat(1000) + "nope" + ", 2".repeat(1000));

        assertThat(complaint)
                .startsWith("load.sql:1:3008: ")
                .contains("  …", "1, nope, 2", "…\n")
                .hasSizeLessThan(300);
    }

    private static String complaintAboutNope(String script) {
        try (ScriptReader reader = new ScriptSource.Text("load.sql", script).open()) {
            ScriptStatement statement = reader.next();
            var cause = new GrowlerException(SqlState.UNKNOWN_COLUMN, "No such column")
                    .at(statement.sql().indexOf("nope"));
            var err = new ByteArrayOutputStream();
            new ErrorPrinter(new PrintStream(err, true, UTF_8), false)
                    .print(statement, new SQLException("With a position", cause));
            return err.toString(UTF_8);
        }
    }
}
