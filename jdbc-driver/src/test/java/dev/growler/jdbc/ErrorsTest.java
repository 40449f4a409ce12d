package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsTest {
    @ParameterizedTest
    @CsvSource({
        "CANNOT_CONNECT, java.sql.SQLNonTransientConnectionException",
        "NOT_SUPPORTED, java.sql.SQLFeatureNotSupportedException",
        "OUT_OF_RANGE, java.sql.SQLDataException",
        "NOT_NULL_VIOLATION, java.sql.SQLIntegrityConstraintViolationException",
        "CONFLICT, java.sql.SQLTransactionRollbackException",
        "COMMIT_UNKNOWN, java.sql.SQLException",
        "UNKNOWN_TABLE, java.sql.SQLSyntaxErrorException",
        "IO_ERROR, java.sql.SQLException"
    })
    void theStateChoosesTheClass(SqlState state, Class<?> expected) {
        var cause = new GrowlerException(state, "Cannot do it");
        SQLException failure = SqlExceptions.translate(cause);
        assertThat((Throwable) failure)
                .isExactlyInstanceOf(expected)
                .hasMessage("Cannot do it")
                .cause()
                .isSameAs(cause);
        assertThat(failure.getSQLState()).isEqualTo(state.code());
    }

    @Test
    void aBugIsAnInternalError() {
        var bug = new IllegalStateException("bug");
        SQLException failure = SqlExceptions.translate(bug);
        assertThat(failure.getSQLState()).isEqualTo("XX000");
        assertThat((Throwable) failure).rootCause().isSameAs(bug);
    }
}
