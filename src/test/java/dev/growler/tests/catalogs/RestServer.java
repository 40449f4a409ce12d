package dev.growler.tests.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.remote.CatalogFileIO;
import dev.growler.tests.Certificates;
import dev.growler.tests.Program;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.requests.RemoteSignRequest;
import org.apache.iceberg.rest.requests.RemoteSignRequestParser;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.ImmutableRemoteSignResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.RemoteSignResponseParser;
import org.apache.iceberg.util.JsonUtil;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Iceberg's reference REST catalog, which here also checks OAuth2 tokens, vends credentials, signs requests to S3, and fails commits on request. */
final class RestServer implements AutoCloseable {
    static final String CREDENTIAL = "client:client-secret";

    /** What to do with the next commit or drop. */
    interface Fault {
        void strike(Runnable apply, HttpServletRequest request, HttpServletResponse response) throws IOException;
    }

    final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

    /** What to do before each of the next commits. It may send requests of its own. */
    final Queue<Runnable> beforeCommits = new ConcurrentLinkedQueue<>();

    /** What to do before each of the next loads of a table. */
    final Queue<Runnable> beforeLoads = new ConcurrentLinkedQueue<>();

    final AtomicInteger tokensIssued = new AtomicInteger();
    volatile int tokenSeconds = 3600;
    /** As Nessie does. */
    volatile boolean hidesHistory;

    volatile Supplier<Map<String, String>> vended = Map::of;
    volatile Imitation imitation = Imitation.NONE;

    final AtomicInteger requestsSigned = new AtomicInteger();

    private final Map<String, Instant> tokens = new ConcurrentHashMap<>();
    final JdbcCatalog catalog = new JdbcCatalog();
    private final Server jetty = new Server(new InetSocketAddress(Program.LOOPBACK, 0));

    RestServer(Path folder, Map<String, String> storage) throws Exception {
        catalog.initialize(
                "rest",
                Servers.with(
                        storage,
                        "uri",
                        "jdbc:sqlite:" + folder.resolve("rest.db") + "?synchronous=OFF",
                        "jdbc.schema-version",
                        "V1",
                        "clients",
                        "1",
                        "io-impl",
                        CatalogFileIO.class.getName()));
        var context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new Guarded(new Vending())), "/*");
        jetty.setHandler(context);
        jetty.start();
    }

    /** Also listens for TLS, and gives that address. */
    String secureUri(Certificates.Server certificate) throws Exception {
        var tls = new SslContextFactory.Server();
        tls.setKeyStorePath(certificate.keyStore().toString());
        tls.setKeyStorePassword(Certificates.PASSWORD);
        var connector = new ServerConnector(jetty, tls);
        connector
                .getConnectionFactory(HttpConnectionFactory.class)
                .getHttpConfiguration()
                .getCustomizer(SecureRequestCustomizer.class)
                .setSniHostCheck(false);
        connector.setHost(Program.HOST);
        jetty.addConnector(connector);
        connector.start();
        return "https://" + Program.HOST + ":" + connector.getLocalPort();
    }

    String uri() {
        return "http://" + Program.HOST + ":" + jetty.getURI().getPort();
    }

    static void answer(HttpServletResponse response, int status, String type) throws IOException {
        response.setStatus(status);
        response.getWriter()
                .print("{\"error\": {\"message\": \"%s\", \"type\": \"%s\", \"code\": %d}}"
                        .formatted(type, type, status));
    }

    static void hangUp(HttpServletRequest request) {
        ServletContextRequest.getServletContextRequest(request)
                .getConnectionMetaData()
                .getConnection()
                .getEndPoint()
                .close();
    }

    @Override
    public void close() {
        try (catalog) {
            jetty.stop();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static TableMetadata latestAlone(TableMetadata table) {
        if (table.currentSnapshot() == null) {
            return table;
        }
        ObjectNode json = JsonUtil.parse(TableMetadataParser.toJson(table), ObjectNode.class::cast);
        ObjectNode latest = JsonUtil.parse(SnapshotParser.toJson(table.currentSnapshot()), ObjectNode.class::cast);
        json.remove("snapshot-log");
        json.putArray("snapshots").add(latest.<ObjectNode>without("parent-snapshot-id"));
        return TableMetadataParser.fromJson(table.metadataFileLocation(), json);
    }

    private final class Vending extends RESTCatalogAdapter {
        Vending() {
            super(catalog);
        }

        @Override
        protected <T extends RESTResponse> T execute(
                HTTPRequest request,
                Class<T> type,
                Consumer<ErrorResponse> errors,
                Consumer<Map<String, String>> headers) {
            HTTPRequest served;
            try {
                served = imitation.received(request);
            } catch (RuntimeException refusal) {
                ErrorResponse.Builder error = ErrorResponse.builder();
                configureResponseFromException(refusal, error);
                errors.accept(error.build());
                throw refusal;
            }
            T response = super.execute(served, type, errors, headers);
            if (response instanceof ConfigResponse config) {
                return type.cast(ConfigResponse.builder()
                        .withEndpoints(config.endpoints())
                        .withOverrides(config.overrides())
                        .withDefaults(new HashMap<>(imitation.defaults()))
                        .build());
            } else if (response instanceof LoadTableResponse table
                    && request.headers().contains("X-Iceberg-Access-Delegation")) {
                LoadTableResponse.Builder answer = LoadTableResponse.builder()
                        .withTableMetadata(hidesHistory ? latestAlone(table.tableMetadata()) : table.tableMetadata())
                        .addAllConfig(vended.get());
                imitation.loaded(answer);
                return type.cast(answer.build());
            }
            return response;
        }
    }

    @SuppressWarnings("serial")
    private final class Guarded extends RESTCatalogServlet {
        Guarded(RESTCatalogAdapter adapter) {
            super(adapter);
        }

        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response)
                throws IOException, ServletException {
            if (request.getMethod().equals("POST") && request.getRequestURI().matches(".*/tables/[^/]+")) {
                Optional.ofNullable(beforeCommits.poll()).ifPresent(Runnable::run);
            }
            serve(request, response);
        }

        /** It applies a transaction's tables one by one, so requests take turns. */
        private synchronized void serve(HttpServletRequest request, HttpServletResponse response)
                throws IOException, ServletException {
            String path = request.getRequestURI();
            Instant expiry = tokens.getOrDefault(String.valueOf(request.getHeader("Authorization")), Instant.MIN);
            if (path.endsWith("/oauth/tokens")) {
                issue(request, response);
            } else if (expiry.isBefore(Instant.now())) {
                answer(response, 401, "NotAuthorizedException");
            } else if (path.endsWith("/sign")) {
                sign(request, response);
            } else if (request.getMethod().matches("POST|DELETE")
                    && path.matches(".*/(tables/[^/]+|transactions/commit)")
                    && !faults.isEmpty()) {
                faults.remove().strike(() -> applyUnheard(request, response), request, response);
            } else {
                if (request.getMethod().equals("GET") && path.matches(".*/tables/[^/]+") && !beforeLoads.isEmpty()) {
                    beforeLoads.remove().run();
                }
                super.service(
                        new HttpServletRequestWrapper(request) {
                            @Override
                            public String getRequestURI() {
                                return path.substring(path.indexOf("/v1/"));
                            }
                        },
                        response);
            }
        }

        private void issue(HttpServletRequest request, HttpServletResponse response) throws IOException {
            if (!CREDENTIAL.equals(request.getParameter("client_id") + ":" + request.getParameter("client_secret"))) {
                response.setStatus(401);
                response.getWriter()
                        .print("{\"error\": \"invalid_client\", \"error_description\": \"No client has the secret %s\"}"
                                .formatted(request.getParameter("client_secret")));
                return;
            }
            String token = "token-" + tokensIssued.incrementAndGet();
            tokens.put("Bearer " + token, Instant.now().plusSeconds(tokenSeconds));
            response.getWriter()
                    .print("{\"access_token\": \"%s\", \"token_type\": \"bearer\", \"expires_in\": %d}"
                            .formatted(token, tokenSeconds));
        }

        private void sign(HttpServletRequest request, HttpServletResponse response) throws IOException {
            RemoteSignRequest wanted = RemoteSignRequestParser.fromJson(
                    new String(request.getInputStream().readAllBytes(), UTF_8));
            SdkHttpRequest signed = AwsV4HttpSigner.create()
                    .sign(signing -> signing.identity(AwsBasicCredentials.create(Servers.KEY, Servers.SECRET))
                            .request(SdkHttpRequest.builder()
                                    .uri(wanted.uri())
                                    .method(SdkHttpMethod.fromValue(wanted.method()))
                                    .headers(wanted.headers())
                                    .build())
                            .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                            .putProperty(AwsV4HttpSigner.REGION_NAME, wanted.region())
                            .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                            .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                            .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false))
                    .request();
            requestsSigned.incrementAndGet();
            response.getWriter()
                    .print(RemoteSignResponseParser.toJson(ImmutableRemoteSignResponse.builder()
                            .uri(wanted.uri())
                            .headers(signed.headers())
                            .build()));
        }

        private void applyUnheard(HttpServletRequest request, HttpServletResponse response) {
            try {
                super.service(request, new HttpServletResponseWrapper(response) {
                    @Override
                    public PrintWriter getWriter() {
                        return new PrintWriter(Writer.nullWriter());
                    }
                });
            } catch (IOException | ServletException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
