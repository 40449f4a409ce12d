package dev.growler.common;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error of ours that generated SQL raises when it meets a bad row. It travels in the text of DuckDB's error. */
public final class RaisedError {
    private static final Pattern ENCODED = Pattern.compile("growler:([A-Z_]+):(\\d+):(.*)", Pattern.DOTALL);

    private RaisedError() {}

    /** An expression that fails with the message, which may be computed from the row. */
    public static Sql raise(SqlState state, int offset, Sql message) {
        return Sql.of("error(concat(?, ?))", Sql.string("growler:" + state.name() + ":" + offset + ":"), message);
    }

    public static Optional<GrowlerException> decode(String message, Throwable cause) {
        Matcher matcher = ENCODED.matcher(message);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        return Arrays.stream(SqlState.values())
                .filter(state -> state.name().equals(matcher.group(1)))
                .findFirst()
                .map(state ->
                        new GrowlerException(state, matcher.group(3), cause).at(Integer.parseInt(matcher.group(2))));
    }
}
