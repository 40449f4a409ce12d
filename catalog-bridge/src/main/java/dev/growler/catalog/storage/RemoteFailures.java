package dev.growler.catalog.storage;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.SqlState;
import java.io.IOException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Tells what a catalog's or a store's failure means, and which setting to look at. */
public final class RemoteFailures {
    public record Advice(SqlState state, String reason, String remedy) {}

    private RemoteFailures() {}

    public static Optional<Advice> about(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String kind = cause.getClass().getName();
            // Naming one of the SDK's classes would load it for every error.
            Optional<Advice> advice =
                    kind.startsWith("software.amazon.") ? Optional.of(Aws.advice(cause)) : ofCatalog(cause, kind);
            if (advice.isPresent()) {
                return advice;
            }
        }
        return Optional.empty();
    }

    /** Whether a catalog or a store knows the user, and does not allow the request. */
    public static boolean isForbidden(Throwable failure) {
        return about(failure)
                .filter(advice -> advice.state() == SqlState.NOT_PERMITTED)
                .isPresent();
    }

    private static Optional<Advice> ofCatalog(Throwable cause, String kind) {
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        if (cause instanceof NotAuthorizedException) {
            return Optional.of(
                    new Advice(SqlState.NOT_AUTHENTICATED, reason, "Check the catalog's credential, token and scope"));
        } else if (cause instanceof ForbiddenException) {
            return Optional.of(new Advice(SqlState.NOT_PERMITTED, reason, "The catalog does not allow this user that"));
        } else if (cause instanceof NoSuchWarehouseException) {
            return Optional.of(new Advice(SqlState.CANNOT_CONNECT, reason, "Check the property warehouse"));
        } else if (cause instanceof RESTException && cause.getCause() instanceof SSLException refusal) {
            return Optional.of(
                    new Advice(
                            SqlState.CANNOT_CONNECT,
                            "Cannot set up TLS with the catalog: " + refusal.getMessage(),
                            "If its certificate comes from an authority of your own, give that authority's PEM file as ssl.cabundle"));
        } else if ((cause instanceof RESTException && cause.getCause() instanceof IOException)
                || kind.endsWith("RuntimeMetaException")
                || kind.endsWith("TTransportException")) {
            Throwable root = requireNonNullElse(cause.getCause(), cause);
            return Optional.of(new Advice(
                    SqlState.CANNOT_CONNECT,
                    "Cannot reach the catalog: "
                            + requireNonNullElse(root.getMessage(), "")
                                    .lines()
                                    .findFirst()
                                    .orElse("it hung up"),
                    "Check its address"));
        } else if (kind.startsWith("com.azure.")) {
            // Its answer comes after a paragraph on how to debug signatures.
            String answer = String.valueOf(cause.getMessage())
                    .replaceFirst("(?s).*(Status code \\d+)", "$1")
                    .replaceAll("\\s+", " ");
            return Optional.of(new Advice(
                    SqlState.IO_ERROR, answer, "Check the address, and the properties that start with adls"));
        } else if (kind.startsWith("com.google.cloud.")) {
            return Optional.of(
                    new Advice(SqlState.IO_ERROR, reason, "Check the address, and the properties that start with gcs"));
        } else if (cause instanceof RESTException || kind.startsWith("org.apache.hadoop.hive.metastore.api.")) {
            return Optional.of(new Advice(SqlState.IO_ERROR, reason, "That is the catalog's answer"));
        }
        return Optional.empty();
    }

    private static final class Aws {
        static Advice advice(Throwable cause) {
            String reason = String.valueOf(cause.getMessage()).replaceFirst("(?s)\\s*\\((Service|SDK Attempt).*", "");
            if (!(cause instanceof AwsServiceException answer)) {
                return reason.startsWith("Unable to load credentials")
                        ? new Advice(
                                SqlState.NOT_AUTHENTICATED,
                                "No AWS credentials were found",
                                "Set s3.access-key-id and s3.secret-access-key, or sign in to AWS")
                        : reason.startsWith("Unable to load region")
                                ? new Advice(
                                        SqlState.CANNOT_CONNECT,
                                        "No AWS region was found",
                                        "Set client.region, or AWS_REGION")
                                : new Advice(
                                        SqlState.IO_ERROR,
                                        reason,
                                        "Check s3.endpoint or glue.endpoint, and the region");
            }
            String code = answer.awsErrorDetails() == null
                    ? ""
                    : requireNonNullElse(answer.awsErrorDetails().errorCode(), "");
            String told =
                    reason.isBlank() || reason.equals("null") ? "The store answered " + answer.statusCode() : reason;
            if (answer.isThrottlingException() || answer.statusCode() == 503) {
                return new Advice(
                        SqlState.IO_ERROR,
                        told,
                        "The store is busy or throttling. Try later, or raise s3.retry.num-retries");
            } else if (code.equals("NoSuchBucket")) {
                return new Advice(SqlState.IO_ERROR, told, "Check the bucket's name");
            } else if (code.matches(
                    "InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken.*|InvalidToken.*|UnrecognizedClient.*")) {
                return new Advice(
                        SqlState.NOT_AUTHENTICATED,
                        told,
                        "Check s3.access-key-id, s3.secret-access-key and s3.session-token, which may have expired");
            } else if (answer.statusCode() == 403 || code.startsWith("AccessDenied")) {
                return new Advice(
                        SqlState.NOT_PERMITTED,
                        told,
                        "Check s3.access-key-id and s3.secret-access-key, and what they are allowed");
            }
            return new Advice(
                    SqlState.IO_ERROR,
                    told,
                    answer.statusCode() == 301 ? "Check s3.region" : "That is the service's answer");
        }
    }
}
