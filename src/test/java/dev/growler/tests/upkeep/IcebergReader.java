package dev.growler.tests.upkeep;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A warehouse as Iceberg's own catalog and reader see it. */
final class IcebergReader implements AutoCloseable {
    private static final Configuration HADOOP = new Configuration();

    private final JdbcCatalog catalog = new JdbcCatalog();

    IcebergReader(Path folder) {
        catalog.setConf(HADOOP);
        catalog.initialize(
                "default",
                Map.of("uri", "jdbc:sqlite:" + folder.resolve("catalog.db"), "warehouse", "file://" + folder));
    }

    Table table(String name) {
        return catalog.loadTable(TableIdentifier.of("main", name));
    }

    /** The sorted values of the column id in each snapshot, oldest first. */
    List<String> history(String name) throws IOException {
        Table table = table(name);
        var history = new ArrayList<String>();
        for (Snapshot snapshot : table.snapshots()) {
            try (CloseableIterable<Record> rows = IcebergGenerics.read(table)
                    .useSnapshot(snapshot.snapshotId())
                    .build()) {
                history.add(StreamSupport.stream(rows.spliterator(), false)
                        .map(row -> String.valueOf(row.getField("id")))
                        .sorted()
                        .collect(Collectors.joining(" ")));
            }
        }
        return history;
    }

    @Override
    public void close() {
        catalog.close();
    }
}
