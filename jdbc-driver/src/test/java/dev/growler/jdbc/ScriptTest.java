package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.SqlState;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Texts of several statements, and the execute methods' expectations of them. */
class ScriptTest extends Connected {
    @BeforeEach
    void createTable() throws SQLException {
        statement.execute("CREATE TABLE t (id INT)");
    }

    @Test
    void stepsThroughTheResults() throws SQLException {
        assertThat(statement.execute("SELECT ';'; INSERT INTO t VALUES (1), (2); FROM t ORDER BY id"))
                .isTrue();
        ResultSet first = statement.getResultSet();
        assertThat(statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(2);
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(column(statement.getResultSet())).containsExactly("1", "2");
        assertThat(column(first)).containsExactly(";");
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }

    @Test
    void runsStatementsWhoseResultsNobodyAsksFor() throws SQLException {
        statement.execute("SELECT 1; INSERT INTO t VALUES (1)");
        statement.close();
        assertThat(column("FROM t")).containsExactly("1");
    }

    @Test
    void aQueryThatFailsLateStopsWhatFollows() throws SQLException {
        String script = "SELECT if(i = 3000000, error('boom'), i) FROM range(3000001) r(i); INSERT INTO t VALUES (1)";
        assertThatThrownBy(() -> statement.execute(script)).hasMessageContaining("boom");
        assertThat(column("FROM t")).isEmpty();
    }

    @Test
    void executeUpdateSumsAndExecuteQueryGivesTheLast() throws SQLException {
        assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (2); DELETE FROM t WHERE id = 1"))
                .isEqualTo(3);
        assertThat(column("INSERT INTO t VALUES (3); FROM t ORDER BY id")).containsExactly("2", "3");
    }

    @Test
    void theWrongMethodRunsNothing() throws SQLException {
        assertFails(
                SqlState.WRONG_RESULT_KIND, "gives no rows", () -> statement.executeQuery("INSERT INTO t VALUES (1)"));
        assertFails(
                SqlState.WRONG_RESULT_KIND,
                "gives rows",
                () -> statement.executeUpdate("INSERT INTO t VALUES (1); SELECT 1"));
        assertThat(column("FROM t")).isEmpty();
    }

    @Test
    void aTextWithoutStatementsHasNoResults() throws SQLException {
        assertThat(statement.execute(" ; -- nothing")).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }

    @Test
    void parametersAreNumberedOnThroughTheStatements() throws SQLException {
        PreparedStatement script =
                connection.prepareStatement("INSERT INTO t VALUES (?); SELECT '?' || (id + ?) FROM t");
        script.setInt(1, 40);
        script.setInt(2, 2);
        assertThat(column(script.executeQuery())).containsExactly("?42");
    }
}
