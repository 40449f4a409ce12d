package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.SqlState;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class StatementTest extends Connected {
    @Test
    void countsChangedRows() throws SQLException {
        assertThat(statement.executeUpdate("CREATE TABLE t (id BIGINT)")).isZero();
        assertThat(statement.executeLargeUpdate("INSERT INTO t FROM range(5)")).isEqualTo(5);
        assertThat(statement.execute("DELETE FROM t WHERE id < 2")).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(2);
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }

    @Test
    void aBatchStopsAtItsFirstFailure() throws SQLException {
        statement.execute("CREATE TABLE t (id INT NOT NULL)");
        statement.addBatch("INSERT INTO t VALUES (1), (2)");
        statement.addBatch("INSERT INTO t VALUES (NULL)");
        statement.addBatch("INSERT INTO t VALUES (3)");
        assertThatThrownBy(statement::executeBatch)
                .isInstanceOfSatisfying(
                        BatchUpdateException.class,
                        failure -> assertThat(failure.getUpdateCounts()).containsExactly(2));
        assertThat(statement.executeBatch()).isEmpty();
        assertThat(column("FROM t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void maxRowsEndsAnEndlessResult() throws SQLException {
        statement.setMaxRows(3);
        assertThat(column(statement.executeQuery("FROM range(1000000000000)"))).containsExactly("0", "1", "2");
        assertThat(column("SELECT 1")).containsExactly("1");
    }

    @Test
    void aResultOutlivesLaterStatements() throws SQLException {
        statement.execute("CREATE TABLE t AS FROM range(10000) r(id)");
        ResultSet results = row("FROM t ORDER BY id");
        assertThat(statement.executeUpdate("DELETE FROM t")).isEqualTo(10_000);
        assertThat(column(results)).hasSize(9_999).startsWith("1").endsWith("9999");
    }

    @Test
    void aLateFailureIsNeverAShortResult() throws SQLException {
        ResultSet results = row("SELECT if(i = 3000000, error('boom'), i) FROM range(3000001) t(i)");
        assertThatThrownBy(() -> column(results))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("boom");
        assertThatThrownBy(results::next).isInstanceOf(SQLException.class).hasMessageContaining("boom");
        assertThat(column("SELECT 1")).containsExactly("1");
    }

    @Test
    void cancellingEndsAnOpenResultAndNothingElse() throws SQLException {
        ResultSet results = statement.executeQuery("FROM range(1000000000000)");
        assertThat(results.next()).isTrue();
        statement.cancel();
        assertFails(SqlState.CANCELLED, "cancelled", () -> column(results));
        assertThat(column(statement.executeQuery("SELECT 1"))).containsExactly("1");
    }

    @Test
    void runningAgainClosesTheResultButNotTheStatement() throws SQLException {
        statement.closeOnCompletion();
        ResultSet first = statement.executeQuery("SELECT 1");
        ResultSet second = statement.executeQuery("SELECT 2");
        assertThat(first.isClosed()).isTrue();
        assertThat(statement.isClosed()).isFalse();
        second.close();
        assertThat(statement.isClosed()).isTrue();
    }
}
