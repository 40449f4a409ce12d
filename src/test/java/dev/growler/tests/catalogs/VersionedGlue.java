package dev.growler.tests.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.growler.tests.Program;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Stands before moto, and adds what it lacks of Glue: an update of a table fails unless it names the current version. */
final class VersionedGlue implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(Program.LOOPBACK, 0), 0);
    private final Program moto;

    /** The server has one thread, so requests take turns. */
    VersionedGlue(Program moto) throws IOException {
        this.moto = moto;
        server.createContext("/", this::handle);
        server.start();
    }

    String uri() {
        return "http://" + Program.HOST + ":" + server.getAddress().getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        String action = exchange.getRequestHeaders().getFirst("X-Amz-Target");
        JsonNode request = JSON.readTree(exchange.getRequestBody());
        if (action.endsWith(".UpdateTable")) {
            JsonNode get = JSON.createObjectNode()
                    .put("DatabaseName", request.path("DatabaseName").asText())
                    .put("Name", request.at("/TableInput/Name").asText());
            if (!version(JSON.readTree(
                            forward(exchange, "AWSGlue.GetTable", get).body()))
                    .equals(request.path("VersionId").asText())) {
                answer(
                        exchange,
                        400,
                        "{\"__type\": \"ConcurrentModificationException\", \"message\": \"Another version\"}");
                return;
            }
        }
        HttpResponse<String> response = forward(exchange, action, request);
        JsonNode body = JSON.readTree(response.body().isBlank() ? "{}" : response.body());
        if (body.path("Table") instanceof ObjectNode table) {
            table.put("VersionId", version(body));
        }
        response.headers()
                .firstValue("X-Amzn-ErrorType")
                .ifPresent(type -> exchange.getResponseHeaders().add("X-Amzn-ErrorType", type));
        answer(exchange, response.statusCode(), body.toString());
    }

    private static String version(JsonNode answer) {
        return answer.at("/Table/Parameters/metadata_location").asText();
    }

    private HttpResponse<String> forward(HttpExchange exchange, String action, JsonNode body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + moto.address()))
                .headers(
                        "X-Amz-Target",
                        action,
                        "Content-Type",
                        "application/x-amz-json-1.1",
                        "Authorization",
                        exchange.getRequestHeaders().getFirst("Authorization"))
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    static void answer(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            boolean bare = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(status, bare ? -1 : 0);
            if (!bare) {
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
