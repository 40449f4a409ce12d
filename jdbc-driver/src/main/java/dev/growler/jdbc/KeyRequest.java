package dev.growler.jdbc;

import dev.growler.common.SqlState;
import dev.growler.executor.Prepared;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The generated keys that a client asks for, in any of JDBC's three ways. */
record KeyRequest(boolean isWanted, List<String> names, List<Integer> positions) {
    static final KeyRequest NONE = new KeyRequest(false, List.of(), List.of());

    static KeyRequest of(int flag) throws SQLException {
        if (flag != Statement.RETURN_GENERATED_KEYS && flag != Statement.NO_GENERATED_KEYS) {
            throw SqlExceptions.of(
                    SqlState.INVALID_ARGUMENT, "Expected RETURN_GENERATED_KEYS or NO_GENERATED_KEYS, not " + flag);
        }
        return new KeyRequest(flag == Statement.RETURN_GENERATED_KEYS, List.of(), List.of());
    }

    static KeyRequest of(int @Nullable [] positions) {
        return positions == null
                ? NONE
                : new KeyRequest(
                        positions.length > 0,
                        List.of(),
                        IntStream.of(positions).boxed().toList());
    }

    static KeyRequest of(String @Nullable [] names) {
        return names == null ? NONE : new KeyRequest(names.length > 0, List.of(names), List.of());
    }

    List<Prepared> applyTo(List<Prepared> statements) {
        return isWanted
                ? statements.stream()
                        .map(statement -> statement.withKeys(names, positions))
                        .toList()
                : statements;
    }
}
