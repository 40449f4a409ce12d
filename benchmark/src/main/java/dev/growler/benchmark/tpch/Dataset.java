package dev.growler.benchmark.tpch;

import dev.growler.common.Sql;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The tables as Parquet files, with the changes that are merged into them. They are made once, and kept. */
public record Dataset(Path folder, double scale) {
    public static final List<String> TABLES =
            TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    /** Each updates another 1% of lineitem. */
    public static final List<String> CHANGES = List.of("changes1", "changes2", "changes3");
    /** New prices for 1% of orders. */
    public static final String ORDER_CHANGES = "order_changes";

    public Path file(String table) {
        return folder.resolve(table + ".parquet");
    }

    public String literal(String table) {
        return Sql.string(file(table).toString()).text();
    }

    public void generate(Consumer<String> duck) throws IOException {
        if (Files.exists(file(ORDER_CHANGES))) {
            return;
        }
        Files.createDirectories(folder);
        for (TpchTable<?> table : TpchTable.getTables()) {
            var text = TextFile.generate(table, scale, folder);
            duck.accept(export(text.query(), text.name()));
            Files.delete(text.path());
        }
        for (int i = 0; i < CHANGES.size(); i++) {
            duck.accept(export(
                    "SELECT * REPLACE (CAST(l_quantity + 1 AS DECIMAL(15, 2)) AS l_quantity) FROM %s WHERE l_partkey %% 100 = %d"
                            .formatted(literal("lineitem"), i),
                    CHANGES.get(i)));
        }
        duck.accept(export(
                "SELECT * REPLACE (CAST(o_totalprice + 1 AS DECIMAL(15, 2)) AS o_totalprice) FROM %s WHERE o_orderkey %% 100 = 1"
                        .formatted(literal("orders")),
                ORDER_CHANGES));
    }

    private String export(String query, String table) {
        return "COPY (%s) TO %s (COMPRESSION zstd, WRITE_BLOOM_FILTER false)".formatted(query, literal(table));
    }
}
