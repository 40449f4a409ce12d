package dev.growler.shell.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatementHelpTest {
    @Test
    void findsAStatementByItsFirstWords() {
        assertThat(StatementHelp.about("MERGE into")).startsWith("MERGE ").contains("Example:");
        assertThat(StatementHelp.about("create  view")).contains("VIEW").doesNotContain("PARTITIONED");
        assertThat(StatementHelp.about("grant"))
                .startsWith("There is no help on grant.")
                .contains("merge, optimize");
    }

    @Test
    void theExamplesRunInTheirOrder(@TempDir Path warehouse) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:growler:" + warehouse);
                Statement statement = connection.createStatement()) {
            for (StatementHelp help : StatementHelp.all()) {
                String[] parts = help.text().split("Example:", -1);
                if (parts.length == 2) {
                    statement.execute(parts[1]);
                }
            }
            try (ResultSet ids = statement.executeQuery("SELECT list(id ORDER BY id)::VARCHAR FROM orders")) {
                ids.next();
                assertThat(ids.getString(1)).isEqualTo("[1, 3]");
            }
        }
    }
}
