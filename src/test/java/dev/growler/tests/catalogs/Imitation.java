package dev.growler.tests.catalogs;

import java.util.Map;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.responses.LoadTableResponse;

/** How the test catalog departs from Iceberg's reference server, to answer as a hosted service's source or manual says. */
interface Imitation {
    Imitation NONE = new Imitation() {};

    /** Gives the request that is served in its place, or throws the service's refusal. */
    default HTTPRequest received(HTTPRequest request) {
        return request;
    }

    /** The defaults that it sends with its configuration. */
    default Map<String, String> defaults() {
        return Map.of();
    }

    /** Adds to the answer that has a table. */
    default void loaded(LoadTableResponse.Builder answer) {}

    /** What S3 Tables and Glue's REST endpoint have in common. */
    class Aws implements Imitation {
        @Override
        public HTTPRequest received(HTTPRequest request) {
            refuse(request.queryParameters().containsKey("parent"), "Multipart namespaces are not supported");
            refuse(
                    request.body() instanceof CreateTableRequest create && create.stageCreate(),
                    "Stage create is not supported");
            refuse(request.path().endsWith("transactions/commit"), "Unknown operation");
            return request;
        }
    }

    final class S3Tables extends Aws {
        @Override
        public HTTPRequest received(HTTPRequest request) {
            if (request.body() instanceof CreateTableRequest create) {
                refuse(!create.name().matches("[a-z0-9][a-z0-9_]*"), "The specified table name is not valid");
            }
            refuse(
                    request.method() == HTTPRequest.HTTPMethod.DELETE
                            && request.path().contains("/tables/")
                            && !"true".equals(request.queryParameters().get("purgeRequested")),
                    "S3 Tables only supports dropping tables with purge enabled");
            return super.received(request);
        }
    }

    final class Glue extends Aws {
        @Override
        public HTTPRequest received(HTTPRequest request) {
            refuse(
                    request.body() instanceof CreateTableRequest create && create.location() == null,
                    "Location information cannot be null while creating an iceberg table");
            return super.received(request);
        }
    }

    private static void refuse(boolean condition, String reason) {
        if (condition) {
            // The reference server answers this with 400.
            throw new ValidationException("%s", reason);
        }
    }
}
