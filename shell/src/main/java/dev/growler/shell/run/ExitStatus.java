package dev.growler.shell.run;

import java.sql.SQLException;

/** How a run ended. Scripts rely on these numbers. */
public enum ExitStatus {
    DONE(0),
    FAILED(1),
    WRONG_USAGE(2),
    ASSERTION_FAILED(3),
    /** What a shell reports for any program whose reader left. Not 0, since the rest of the script did not run. */
    CLOSED_PIPE(141);

    /** PostgreSQL's {@code assert_failure}. */
    private static final String ASSERTION_STATE = "P0004";

    private final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    static ExitStatus of(SQLException failure) {
        return ASSERTION_STATE.equals(failure.getSQLState()) ? ASSERTION_FAILED : FAILED;
    }

    public int code() {
        return code;
    }
}
