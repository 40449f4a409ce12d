package dev.growler.common;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error of ours that generated SQL raises when it meets a bad row. It travels in the text of DuckDB's error. */
public final class RaisedError {
    private static final Pattern ENCODED = Pattern.compile("growler:([A-Z_]+):(\\d*):(.*)", Pattern.DOTALL);

    /** It has only states of bad values, so that a user's text cannot pass for a conflict or a commit in doubt. */
    private static final Pattern MISCAST = Pattern.compile(
            "Could not convert string '(growler:(?:INVALID_TEXT|OUT_OF_RANGE|TOO_COMPLEX):.*)' to BOOL.*",
            Pattern.DOTALL);

    private RaisedError() {}

    /** An expression that fails with the message, which may be computed from the row. */
    public static Sql raise(SqlState state, int offset, Sql message) {
        return Sql.of("error(concat(?, ?))", Sql.string("growler:" + state.name() + ":" + offset + ":"), message);
    }

    /** A condition that fails with the message, in one of the states of {@link #MISCAST}. It is a cast, since a call of {@code error} would make its query volatile. */
    public static Sql failing(SqlState state, Sql message) {
        return Sql.of("CAST(? || (?) AS BOOLEAN)", Sql.string("growler:" + state.name() + "::"), message);
    }

    public static Optional<GrowlerException> decode(String message, Throwable cause) {
        Matcher miscast = MISCAST.matcher(message);
        Matcher matcher = ENCODED.matcher(miscast.matches() ? miscast.group(1) : message);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        return Arrays.stream(SqlState.values())
                .filter(state -> state.name().equals(matcher.group(1)))
                .findFirst()
                .map(state -> new GrowlerException(state, matcher.group(3), cause))
                .map(error -> matcher.group(2).isEmpty() ? error : error.at(Integer.parseInt(matcher.group(2))));
    }
}
