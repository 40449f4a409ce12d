package dev.growler.benchmark.tpch;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** One table's rows, as the benchmark's generator prints them. */
public record TextFile(TpchTable<?> table, Path path) {
    public static TextFile generate(TpchTable<?> table, double scale, Path folder) throws IOException {
        Path path = folder.resolve(table.getTableName() + ".tbl");
        try (Writer writer = Files.newBufferedWriter(path)) {
            for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
                writer.append(row.toLine()).append('\n');
            }
        }
        return new TextFile(table, path);
    }

    public String name() {
        return table.getTableName();
    }

    /** Each line ends with a delimiter, which makes one more column. */
    public String query() {
        String columns = table.getColumns().stream()
                .map(column -> "%s: '%s'".formatted(column.getColumnName(), type(column)))
                .collect(joining(", "));
        return """
                SELECT * EXCLUDE (line_end)
                FROM read_csv('%s', delim = '|', header = false, columns = {%s, line_end: 'VARCHAR'})
                """.formatted(path, columns);
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR";
        };
    }
}
