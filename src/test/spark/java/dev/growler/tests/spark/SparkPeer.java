package dev.growler.tests.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Answers each line of JSON, which names a warehouse folder and a statement, with one that holds the rows. */
public final class SparkPeer {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final SparkSession root;
    private final Map<String, SparkSession> sessions = new HashMap<>();

    private SparkPeer(SparkSession root) {
        this.root = root;
    }

    public static void main(String[] arguments) throws IOException {
        var answers = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (SparkSession spark = start()) {
            var peer = new SparkPeer(spark);
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                answers.println(JSON.writeValueAsString(peer.answer(JSON.readTree(line))));
            }
        }
    }

    private static SparkSession start() {
        return SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.log.level", "WARN")
                .config("spark.sql.warehouse.dir", "target/spark-warehouse")
                .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", true)
                .getOrCreate();
    }

    /** The settings that docs/interoperability.md gives. */
    private SparkSession open(String folder) {
        SparkSession session = root.newSession();
        Map.of(
                        "spark.sql.catalog.default", "org.apache.iceberg.spark.SparkCatalog",
                        "spark.sql.catalog.default.type", "jdbc",
                        "spark.sql.catalog.default.uri", "jdbc:sqlite:" + folder + "/catalog.db",
                        "spark.sql.catalog.default.warehouse", "file://" + folder,
                        "spark.sql.catalog.default.jdbc.schema-version", "V1",
                        "spark.sql.catalog.default.cache-enabled", "false",
                        "spark.sql.catalog.default.default-namespace", "main",
                        "spark.sql.defaultCatalog", "default")
                .forEach(session.conf()::set);
        return session;
    }

    private Map<String, Object> answer(JsonNode request) {
        try {
            SparkSession session =
                    sessions.computeIfAbsent(request.required("folder").asText(), this::open);
            SparkSession.setActiveSession(session);
            List<Row> rows = session.sql(request.required("sql").asText()).collectAsList();
            return Map.of("rows", rows.stream().map(SparkPeer::encode).toList());
        } catch (Exception e) {
            var trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            return Map.of("error", trace.toString());
        }
    }

    /** The tests' {@code Values} describes the form. */
    private static @Nullable Object encode(@Nullable Object value) {
        if (value instanceof Row row) {
            return IntStream.range(0, row.size())
                    .mapToObj(i -> encode(row.get(i)))
                    .toList();
        } else if (value instanceof scala.collection.Iterable<?> items) {
            return CollectionConverters.asJavaCollection(items).stream()
                    .map(SparkPeer::encode)
                    .toList();
        } else if (value instanceof scala.Tuple2<?, ?> pair) {
            return new @Nullable Object[] {encode(pair._1()), encode(pair._2())};
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalDateTime moment) {
            return encode(moment.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant moment) {
            return moment.getEpochSecond() * 1_000_000 + moment.getNano() / 1000;
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof Float || value instanceof Double || value instanceof BigDecimal) {
            return value.toString();
        }
        return value;
    }
}
