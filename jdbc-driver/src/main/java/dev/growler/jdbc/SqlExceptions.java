package dev.growler.jdbc;

import dev.growler.common.GrowlerException;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes SQLExceptions. Each has a SQLSTATE, the subclass that belongs to it, and a GrowlerException as its cause. */
final class SqlExceptions {
    private SqlExceptions() {}

    static <T extends @Nullable Object> T translating(Supplier<T> work) throws SQLException {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    static SQLException of(SqlState state, String message) {
        return translate(new GrowlerException(state, message));
    }

    static SQLException translate(RuntimeException failure) {
        GrowlerException cause = failure instanceof GrowlerException known
                ? known
                : new GrowlerException(SqlState.INTERNAL_ERROR, "Internal error: " + failure, failure);
        String message = Secrets.maskUrls(cause.getMessage());
        String code = cause.state().code();
        if (cause.state() == SqlState.COMMIT_UNKNOWN) {
            // Frameworks retry the rollback exception of its class, which could apply the change twice.
            return new SQLException(message, code, cause);
        }
        return switch (code.substring(0, 2)) {
            case "08" -> new SQLNonTransientConnectionException(message, code, cause);
            case "0A" -> new SQLFeatureNotSupportedException(message, code, cause);
            case "22" -> new SQLDataException(message, code, cause);
            case "23" -> new SQLIntegrityConstraintViolationException(message, code, cause);
            case "28" -> new SQLInvalidAuthorizationSpecException(message, code, cause);
            case "40" -> new SQLTransactionRollbackException(message, code, cause);
            case "42" -> new SQLSyntaxErrorException(message, code, cause);
            default -> new SQLException(message, code, cause);
        };
    }

    /** Checks a position that counts from 1, and gives the index that counts from 0. */
    static int checkPosition(String noun, int position, int count) throws SQLException {
        if (position < 1 || position > count) {
            String range = count == 0 ? "there are none" : "they count from 1 to " + count;
            throw of(SqlState.INVALID_INDEX, "There is no %s %d: %s".formatted(noun, position, range));
        }
        return position - 1;
    }

    static void checkNotNegative(String what, long number) throws SQLException {
        if (number < 0) {
            throw of(SqlState.INVALID_ARGUMENT, "The %s cannot be negative: %d".formatted(what, number));
        }
    }
}
