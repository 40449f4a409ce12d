package dev.growler.tests.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.growler.tests.Program;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.iceberg.util.JsonUtil;

/** The part of Google Cloud Storage's JSON API that Iceberg uses, for the one bucket {@code lake}. No emulator is to be had. */
final class GcsServer implements AutoCloseable {
    static final String TOKEN = "gcs-token";
    /** Small, so that listings have pages. */
    private static final int PAGE = 3;

    private static final Pattern PATH = Pattern.compile("(/upload|/download)?/storage/v1/b/([^/]+)/o(?:/(.+))?");

    @SuppressWarnings("ArrayRecordComponent") // None is compared or printed.
    private record Blob(String name, byte[] bytes, long generation, Instant written) {
        ObjectNode json() {
            var checksum = new CRC32C();
            checksum.update(bytes);
            return JsonUtil.mapper()
                    .createObjectNode()
                    .put("bucket", "lake")
                    .put("name", name)
                    .put("size", "" + bytes.length)
                    .put("generation", "" + generation)
                    .put("timeCreated", written.toString())
                    .put("updated", written.toString())
                    .put(
                            "crc32c",
                            Base64.getEncoder()
                                    .encodeToString(ByteBuffer.allocate(4)
                                            .putInt((int) checksum.getValue())
                                            .array()));
        }
    }

    private record Upload(String name, ByteArrayOutputStream bytes) {}

    volatile boolean refusesDeletes;
    private final NavigableMap<String, Blob> blobs = new TreeMap<>();
    private final List<Upload> uploads = new ArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(Program.LOOPBACK, 0), 0);

    GcsServer() throws IOException {
        server.createContext("/", this::serve);
        server.start();
    }

    String uri() {
        return "http://" + Program.HOST + ":" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
        Map<String, String> query = Stream.of(
                        Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "=")
                                .split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
        String method = exchange.getRequestMethod();
        if (query.containsKey("upload_id")) {
            append(exchange, Integer.parseInt(query.get("upload_id")), body);
        } else if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))
                || (method.equals("DELETE") && refusesDeletes)) {
            fail(exchange, 403, "Access denied");
        } else if (!path.matches() || !path.group(2).equals("lake")) {
            fail(exchange, 404, "The specified bucket does not exist");
        } else if (method.equals("POST")) {
            exchange.getResponseHeaders().add("Location", uri() + path.group() + "?upload_id=" + uploads.size());
            uploads.add(new Upload(query.get("name"), new ByteArrayOutputStream()));
            answer(exchange, 200, new byte[0]);
        } else if (path.group(3) == null) {
            answer(exchange, 200, page(query.getOrDefault("prefix", ""), query.getOrDefault("pageToken", "")));
        } else if (!blobs.containsKey(path.group(3))) {
            fail(exchange, 404, "No such object");
        } else if (method.equals("DELETE")) {
            blobs.remove(path.group(3));
            answer(exchange, 204, new byte[0]);
        } else if (query.containsKey("alt")) {
            download(exchange, blobs.get(path.group(3)));
        } else {
            answer(exchange, 200, blobs.get(path.group(3)).json());
        }
    }

    private void append(HttpExchange exchange, int id, byte[] part) throws IOException {
        Upload upload = uploads.get(id);
        upload.bytes().writeBytes(part);
        if (exchange.getRequestHeaders().getFirst("Content-Range").endsWith("/*")) {
            exchange.getResponseHeaders()
                    .add("Range", "bytes=0-" + (upload.bytes().size() - 1));
            answer(exchange, 308, new byte[0]);
        } else {
            var blob = new Blob(upload.name(), upload.bytes().toByteArray(), id + 1L, Instant.now());
            blobs.put(blob.name(), blob);
            answer(exchange, 200, blob.json());
        }
    }

    private ObjectNode page(String prefix, String after) {
        List<Blob> found = blobs.tailMap(after, false).values().stream()
                .filter(blob -> blob.name().startsWith(prefix))
                .limit(PAGE)
                .toList();
        ObjectNode page = JsonUtil.mapper().createObjectNode();
        page.putArray("items").addAll(found.stream().map(Blob::json).toList());
        return found.size() < PAGE
                ? page
                : page.put("nextPageToken", found.get(PAGE - 1).name());
    }

    private static void download(HttpExchange exchange, Blob blob) throws IOException {
        String[] range = Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Range"), "bytes=0-")
                .split("[=-]", -1);
        int from = Integer.parseInt(range[1]);
        int to = range[2].isEmpty()
                ? blob.bytes().length
                : Math.min(blob.bytes().length, Integer.parseInt(range[2]) + 1);
        if (from > 0 && from >= to) {
            fail(exchange, 416, "The requested range cannot be satisfied");
            return;
        }
        exchange.getResponseHeaders().add("x-goog-generation", "" + blob.generation());
        answer(exchange, to - from == blob.bytes().length ? 200 : 206, Arrays.copyOfRange(blob.bytes(), from, to));
    }

    private static void fail(HttpExchange exchange, int status, String message) throws IOException {
        ObjectNode error = JsonUtil.mapper().createObjectNode();
        error.putObject("error").put("code", status).put("message", message);
        answer(exchange, status, error);
    }

    private static void answer(HttpExchange exchange, int status, ObjectNode json) throws IOException {
        exchange.getResponseHeaders().add("Content-Type", "application/json; charset=UTF-8");
        answer(exchange, status, json.toString().getBytes(UTF_8));
    }

    private static void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
