package dev.growler.shell.run;

import dev.growler.common.SqlState;
import java.sql.SQLException;

/** How a run ended. Scripts rely on these numbers. */
public enum ExitStatus {
    DONE(0),
    FAILED(1),
    WRONG_USAGE(2),
    ASSERTION_FAILED(3),
    /** What a shell reports for any program whose reader left. Not 0, since the rest of the script did not run. */
    CLOSED_PIPE(141);

    private final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    static ExitStatus of(SQLException failure) {
        return SqlState.ASSERTION_FAILED.code().equals(failure.getSQLState()) ? ASSERTION_FAILED : FAILED;
    }

    ExitStatus orWorse(ExitStatus other) {
        return other.code > code ? other : this;
    }

    public int code() {
        return code;
    }
}
