package dev.growler.jdbc;

import dev.growler.common.SqlState;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A savepoint, which the session knows by a name that is its alone. */
record GrowlerSavepoint(int number, Optional<String> name) implements Savepoint {
    static String labelOf(@Nullable Savepoint savepoint) throws SQLException {
        if (savepoint instanceof GrowlerSavepoint own) {
            return own.label();
        }
        throw SqlExceptions.of(SqlState.UNKNOWN_SAVEPOINT, "The savepoint is not one of this connection");
    }

    String label() {
        return name.orElse("number") + " " + number;
    }

    @Override
    public int getSavepointId() throws SQLException {
        if (name.isPresent()) {
            throw SqlExceptions.of(SqlState.INVALID_ARGUMENT, "A named savepoint has no id");
        }
        return number;
    }

    @Override
    public String getSavepointName() throws SQLException {
        return name.orElseThrow(() -> SqlExceptions.of(SqlState.INVALID_ARGUMENT, "This savepoint has no name"));
    }
}
