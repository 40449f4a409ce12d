package dev.growler.executor;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;

/** Gives the exceptions of Iceberg's library, and our own faults, a SQLSTATE. */
final class Failures {
    private Failures() {}

    static GrowlerException explain(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof GrowlerException explained) {
                return explained;
            }
        }
        if (failure instanceof UncheckedIOException
                || failure instanceof NotFoundException
                || failure instanceof InvalidPathException) {
            Throwable cause = failure.getCause();
            return new GrowlerException(
                    SqlState.IO_ERROR,
                    failure.getMessage() + (cause == null ? "" : ": " + cause.getMessage()),
                    failure);
        }
        if (failure instanceof AlreadyExistsException) {
            return new GrowlerException(SqlState.ALREADY_EXISTS, String.valueOf(failure.getMessage()), failure);
        }
        return new GrowlerException(SqlState.INTERNAL_ERROR, "Unexpected failure: " + failure, failure);
    }
}
