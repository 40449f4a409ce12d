package dev.growler.executor.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.GrowlerException;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowsTest {
    private static final String FAILS_LATE =
            "SELECT if(i = 1000000, error('boom'), i), repeat('x', 9) FROM range(1000001) t(i)";

    private Duck duck;

    @BeforeEach
    void open() throws SQLException {
        duck = new Duck("UTC");
    }

    @AfterEach
    void close() throws SQLException {
        duck.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2047, 2048, 2049, 9999, 10000})
    void spoolingAtAnyRowFreesTheConnectionAndLosesNothing(int readFirst) throws SQLException {
        try (Rows rows = duck.query("SELECT i, i::DOUBLE FROM range(10000) t(i)")) {
            assertCountsUp(rows, 0, readFirst);
            rows.spool();
            assertThat(duck.castInSql("SELECT 42")).containsExactly("42");
            if (readFirst > 0) {
                assertThat(rows.text(1)).isEqualTo((readFirst - 1) + ".0");
            }
            assertCountsUp(rows, readFirst, 10_000);
            assertThat(rows.next()).isFalse();
        }
        assertThat(duck.finishes()).isEqualTo(1);
    }

    @Test
    void anotherThreadMaySpoolWhileRowsAreRead() throws SQLException {
        try (Rows rows = duck.query("SELECT i, i::DOUBLE FROM range(100000) t(i)")) {
            assertCountsUp(rows, 0, 10);
            var spooling = CompletableFuture.runAsync(rows::spool);
            assertCountsUp(rows, 10, 100_000);
            spooling.join();
            assertThat(rows.next()).isFalse();
        }
    }

    @Test
    void theLastRowFreesTheConnection() throws SQLException {
        Rows rows = duck.query("FROM range(0)");
        assertThat(rows.next()).isFalse();
        assertThat(rows.next()).isFalse();
        assertThat(duck.finishes()).isEqualTo(1);
    }

    @Test
    void streamsAResultThatNoMemoryCouldHold() throws SQLException {
        Rows rows = duck.query("SELECT i, i::DOUBLE FROM range(1000000000000) t(i)");
        assertCountsUp(rows, 0, 5_000);
        rows.close();
        assertThat(duck.castInSql("SELECT 42")).containsExactly("42");
        assertThatThrownBy(() -> drain(rows)).hasMessage("The result is closed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLateFailureIsNeverAShortResult(boolean spooled) throws SQLException {
        try (Rows rows = duck.query(FAILS_LATE)) {
            if (spooled) {
                rows.spool();
                assertThat(rows.failure()).isPresent();
            }
            assertThat(rows.next()).isTrue();
            assertThatThrownBy(() -> drain(rows))
                    .isInstanceOf(GrowlerException.class)
                    .hasMessageContaining("boom");
            assertThatThrownBy(rows::next).hasMessageContaining("boom");
            assertThat(duck.finishes()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Timeout(20)
    void cancelStopsAFetchThatStalls(boolean spooled) throws SQLException {
        try (Rows rows = duck.query("FROM range(20000000000) t(i) WHERE i < 3000000 OR hash(i) = 1")) {
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(rows::cancel);
            if (spooled) {
                rows.spool();
            }
            assertThatThrownBy(() -> drain(rows)).hasMessage("The statement was cancelled");
            assertThat(duck.castInSql("SELECT 42")).containsExactly("42");
        }
    }

    @Test
    void aConnectionThatClosesUnderTheReaderIsAFailure() throws SQLException {
        try (Rows rows = duck.query("SELECT i, i::DOUBLE FROM range(10000) t(i)")) {
            assertThat(rows.next()).isTrue();
            duck.close();
            assertThat(rows.value(1)).isEqualTo(0.0);
            assertThatThrownBy(() -> rows.text(1)).isInstanceOf(GrowlerException.class);
            assertThatThrownBy(() -> drain(rows)).hasMessageContaining("closed before its last row");
        }
    }

    @Test
    void aNestedValueThatDuckDbsDriverCannotHandOverIsAFailure() throws SQLException {
        try (Rows rows = duck.query("SELECT [TIME '24:00:00']")) {
            assertThatThrownBy(rows::next).isInstanceOf(GrowlerException.class);
        }
    }

    private static void assertCountsUp(Rows rows, long from, long to) {
        for (long i = from; i < to; i++) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.value(0)).isEqualTo(i);
            assertThat(rows.text(1)).isEqualTo(i + ".0");
        }
    }

    private static void drain(Rows rows) {
        while (rows.next()) {
            // Only the way it ends matters.
        }
    }
}
