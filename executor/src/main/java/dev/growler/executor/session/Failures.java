package dev.growler.executor.session;

import dev.growler.catalog.storage.RemoteFailures;
import dev.growler.common.GrowlerException;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import dev.growler.common.ThreadLoader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;

/** Gives the exceptions of Iceberg's library, and our own faults, a SQLSTATE. */
public final class Failures {
    private final Set<String> secrets = new HashSet<>();

    /** A server may repeat in its answer what it was sent. */
    public void hide(Set<String> values) {
        secrets.addAll(values);
    }

    /** Iceberg and Hadoop look for classes through the thread, whose loader is the application's, so it gets ours. */
    public <T> T explaining(Supplier<T> work) {
        try {
            return ThreadLoader.with(Failures.class.getClassLoader(), work);
        } catch (RuntimeException e) {
            throw withoutSecrets(advised(explain(e)), secrets);
        }
    }

    /** Runs work whose errors must not repeat the connection's credentials. */
    public <T> T hiding(Supplier<T> work) {
        try {
            return work.get();
        } catch (GrowlerException e) {
            throw withoutSecrets(e, secrets);
        }
    }

    /** Runs a statement, whose errors must not repeat the credentials in its text. */
    public static <T> T discreetly(String sql, Supplier<T> statement) {
        try {
            return statement.get();
        } catch (GrowlerException e) {
            throw withoutSecrets(e, Secrets.valuesIn(sql));
        }
    }

    private static GrowlerException advised(GrowlerException failure) {
        return RemoteFailures.about(failure)
                .filter(advice -> !Set.of(SqlState.COMMIT_UNKNOWN, SqlState.CANCELLED, SqlState.CONFLICT)
                        .contains(failure.state()))
                .map(advice -> {
                    String doing = failure.state() == SqlState.INTERNAL_ERROR
                            ? ""
                            : failure.getMessage().replaceFirst("(?s): .*", "") + ": ";
                    return new GrowlerException(
                            advice.state(),
                            doing + advice.reason().replaceFirst("\\.?$", ". ") + advice.remedy(),
                            failure);
                })
                .orElse(failure);
    }

    String masked(String message) {
        return Secrets.redact(message, secrets);
    }

    /** The causes would still have them, so they go too. */
    private static GrowlerException withoutSecrets(GrowlerException failure, Set<String> secrets) {
        if (secrets.isEmpty()) {
            return failure;
        }
        var trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        if (Secrets.redact(trace.toString(), secrets).equals(trace.toString())) {
            return failure;
        }
        var bare = new GrowlerException(failure.state(), Secrets.redact(failure.getMessage(), secrets));
        return failure.offset().isPresent() ? bare.at(failure.offset().getAsInt()) : bare;
    }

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
        if (failure instanceof ValidationException
                || failure instanceof UnsupportedOperationException
                || failure instanceof NoSuchNamespaceException) {
            return new GrowlerException(
                    SqlState.INVALID_STATEMENT, "The catalog refuses that: " + failure.getMessage(), failure);
        }
        return new GrowlerException(SqlState.INTERNAL_ERROR, "Unexpected failure: " + failure, failure);
    }
}
