package dev.growler.common;

import static java.util.Objects.requireNonNull;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A failure in the user's terms: its message names the cause, and the way out where there is one. */
public class GrowlerException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    static final int NOWHERE = -1;

    private final SqlState state;
    private int offset = NOWHERE;

    public GrowlerException(SqlState state, String message) {
        this(state, message, null);
    }

    public GrowlerException(SqlState state, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.state = state;
    }

    /** Points at the culprit, unless code that was closer to it already has. */
    public GrowlerException at(int culprit) {
        if (offset == NOWHERE) {
            offset = culprit;
        }
        return this;
    }

    public SqlState state() {
        return state;
    }

    /** The index of the culprit's first char in the text that the user sent. */
    public OptionalInt offset() {
        return offset == NOWHERE ? OptionalInt.empty() : OptionalInt.of(offset);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
