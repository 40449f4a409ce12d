package dev.growler.jdbc.unsupported;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.sql.SQLFeatureNotSupportedException;

/** Words the refusal of a JDBC feature. */
public final class Unsupported {
    private Unsupported() {}

    /** The feature is a method, as in {@code ResultSet.previous}, or a way to call one. */
    public static SQLFeatureNotSupportedException feature(String feature) {
        var cause = new GrowlerException(SqlState.NOT_SUPPORTED, feature + " is not supported");
        return new SQLFeatureNotSupportedException(
                cause.getMessage(), cause.state().code(), cause);
    }
}
