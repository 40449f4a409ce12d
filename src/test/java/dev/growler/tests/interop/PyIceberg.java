package dev.growler.tests.interop;

import dev.growler.benchmark.engine.PeerProcess;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** PyIceberg, in the Python that {@code GROWLER_PYTHON} names, or else in {@code python3}. */
final class PyIceberg implements Reader, AutoCloseable {
    private final PeerProcess process;

    PyIceberg() throws IOException {
        String python = System.getenv().getOrDefault("GROWLER_PYTHON", "python3");
        process = new PeerProcess("pyiceberg", List.of(python, "python/pyiceberg_peer.py"), Map.of());
    }

    @Override
    public List<?> rows(Lake lake, String table, Schema columns) throws IOException {
        List<String> names =
                columns.columns().stream().map(Types.NestedField::name).toList();
        return ask(lake, "scan", Map.of("table", table, "columns", names));
    }

    @Override
    public List<Integer> ids(Lake lake, String table, Filter filter) throws IOException {
        var condition = new HashMap<String, Object>(Map.of("column", filter.column(), "operation", filter.operation()));
        if (filter.value() != null) {
            condition.put("value", Values.json(filter.value()));
        }
        return ask(lake, "scan", Map.of("table", table, "columns", List.of("id"), "condition", condition)).stream()
                .map(row -> (Integer) ((List<?>) row).get(0))
                .toList();
    }

    /** PyIceberg 0.11 loses the NULLs of a list of structs as it renames their fields. */
    @Override
    public String blur(String row) {
        return row.replace(Sample.NESTED.column() + "=NULL", Sample.NESTED.column() + "=[]");
    }

    /** Appends rows of an {@code id} and an {@code x}, and makes the catalog and the table if they are missing. */
    void append(Lake lake, String table, List<List<?>> rows) throws IOException {
        ask(lake, "append", Map.of("table", table, "rows", rows));
    }

    private List<?> ask(Lake lake, String action, Map<String, ?> arguments) throws IOException {
        return process.ask(Map.of("folder", lake.folder().toString(), "action", action, "arguments", arguments));
    }

    @Override
    public void close() throws IOException {
        process.close();
    }
}
