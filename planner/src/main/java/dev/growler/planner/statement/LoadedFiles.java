package dev.growler.planner.statement;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rows of {@code loaded_files}: the files in a table's load record. */
final class LoadedFiles {
    static final List<String> PARAMETERS = List.of("table");

    private LoadedFiles() {}

    static Sql query(TableVersion table) {
        Map<String, String> files = new TreeMap<>(
                LoadRecords.read(table.metadata(), table.snapshot(), table.io()).files());
        List<Fingerprint> contents =
                files.values().stream().map(Fingerprint::parse).toList();
        return Sql.of(
                "SELECT unnest(CAST([?] AS VARCHAR[])) AS file, unnest(CAST([?] AS BIGINT[])) AS size,"
                        + " unnest(CAST([?] AS VARCHAR[])) AS fingerprint",
                Sql.list(files.keySet(), Sql::string),
                Sql.list(contents, content -> Sql.number(content.size())),
                Sql.list(contents, content -> Sql.string(content.version())));
    }
}
