package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.SqlState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InterruptionTest extends Connected {
    private static final String ENDLESS = "SELECT max(hash(i)) FROM range(1000000000000) t(i)";

    @Test
    void theTimeoutStopsAQuery() throws SQLException {
        statement.setQueryTimeout(1);
        SQLException failure =
                assertFails(SqlState.CANCELLED, "time-out of 1 s", () -> column(statement.executeQuery(ENDLESS)));
        assertThat((Throwable) failure).isInstanceOf(SQLTimeoutException.class);
        assertThat(column(statement.executeQuery("SELECT 1"))).containsExactly("1");
    }

    @Test
    void theTimeoutStopsAQueryThatStallsAfterItsFirstRows() throws SQLException {
        statement.setQueryTimeout(2);
        ResultSet results = statement.executeQuery("FROM range(1000000000000) t(i) WHERE i < 3000000 OR hash(i) = 1");
        assertThat(results.next()).isTrue();
        assertFails(SqlState.CANCELLED, "time-out of 2 s", () -> column(results));
    }

    @Test
    void aSlowReaderDoesNotUseUpTheTimeout() throws Exception {
        statement.execute("SELECT 'warm'");
        statement.setQueryTimeout(1);
        ResultSet results = statement.executeQuery("FROM range(10000)");
        Thread.sleep(1_200);
        assertThat(column(results)).hasSize(10_000);
    }

    @Test
    void cancelStopsOnlyItsOwnStatement() throws Exception {
        Statement idle = connection.createStatement();
        FutureTask<?> query = startEndlessQuery();
        idle.cancel();
        assertStillRunning(query);
        statement.cancel();
        assertCancelled(query);
        assertThat(column(idle.executeQuery("SELECT 1"))).containsExactly("1");
    }

    @Test
    void closingTheConnectionStopsItsQuery() throws Exception {
        FutureTask<?> query = startEndlessQuery();
        connection.close();
        assertCancelled(query);
    }

    private FutureTask<?> startEndlessQuery() {
        var query = new FutureTask<>(() -> column(statement.executeQuery(ENDLESS)));
        var thread = new Thread(query);
        thread.setDaemon(true);
        thread.start();
        assertStillRunning(query);
        return query;
    }

    private static void assertStillRunning(FutureTask<?> query) {
        assertThatThrownBy(() -> query.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
    }

    private static void assertCancelled(FutureTask<?> query) {
        assertThatThrownBy(query::get)
                .cause()
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).isEqualTo(SqlState.CANCELLED.code()));
    }
}
