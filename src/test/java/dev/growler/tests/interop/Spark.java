package dev.growler.tests.interop;

import static java.util.stream.Collectors.joining;

import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.engine.PeerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Spark with Iceberg's runtime, as the module in {@code spark/} starts it. */
final class Spark implements Reader, AutoCloseable {
    private static final Path BUILT = Path.of("spark", "target");

    private final PeerProcess process;

    Spark() throws IOException {
        // The tables are tiny, so planning and compiling would take most of the time.
        List<String> command = Kind.spark(
                BUILT,
                List.of(
                        "-Xmx1g",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dspark.sql.shuffle.partitions=1",
                        "-Dspark.sql.adaptive.enabled=false",
                        "-Dspark.sql.codegen.wholeStage=false"));
        process = new PeerProcess("spark", command, Map.of("SPARK_LOCAL_IP", "127.0.0.1"));
    }

    List<List<?>> sql(Lake lake, String statement) throws IOException {
        return process.ask(Map.of("folder", lake.folder().toString(), "sql", statement)).stream()
                .<List<?>>map(row -> (List<?>) row)
                .toList();
    }

    @Override
    public List<?> rows(Lake lake, String table, Schema columns) throws IOException {
        String names = columns.columns().stream().map(Types.NestedField::name).collect(joining(", "));
        return sql(lake, "SELECT %s FROM %s".formatted(names, table));
    }

    @Override
    public List<Integer> ids(Lake lake, String table, Filter filter) throws IOException {
        Type type = lake.table(table).schema().findType(filter.column());
        String condition = filter.spelled(filter.value() == null ? null : literal(type, Values.json(filter.value())));
        return sql(lake, "SELECT id FROM %s WHERE %s".formatted(table, condition)).stream()
                .map(row -> (Integer) row.get(0))
                .toList();
    }

    private static String literal(Type type, Object value) {
        String spelling = switch (type.typeId()) {
            case DATE -> "date_from_unix_date(%s)";
            case TIMESTAMP ->
                type.equals(Types.TimestampType.withZone())
                        ? "timestamp_micros(%s)"
                        : "CAST(timestamp_micros(%s) AS TIMESTAMP_NTZ)";
            case FIXED, BINARY -> "X'%s'";
            case STRING, UUID -> "'%s'";
            default -> "CAST('%s' AS " + type + ")";
        };
        return spelling.formatted(value);
    }

    @Override
    public void close() throws IOException {
        process.close();
    }
}
