package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.catalog.storage.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The benchmark's folder. Whatever is not timed, Growler does in this process, in any engine's warehouse. */
record Arena(Path folder) {
    Dataset data(double scale) {
        var data = new Dataset(folder.resolve("tpch-" + scale), scale);
        try (BenchmarkedEngine duck = BenchmarkedEngine.start(Kind.DUCKDB, folder)) {
            data.generate(duck::run);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return data;
    }

    Path emptyFolder(String name) {
        Path empty = folder.resolve(name);
        Disk.discard(empty);
        try {
            return Files.createDirectories(empty);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It has the schema {@code main}. */
    Path emptyWarehouse(String name) {
        Path warehouse = emptyFolder(name);
        run(warehouse, "CREATE TABLE first (n INT); DROP TABLE first PURGE");
        return warehouse;
    }

    /** Its schema {@code source} has adopted the data's files. */
    Path warehouse(String name, Dataset data) {
        Path warehouse = emptyWarehouse(name);
        run(warehouse, "CREATE SCHEMA source");
        Stream.concat(Dataset.TABLES.stream(), Dataset.CHANGES.stream())
                .forEach(table -> run(
                        warehouse,
                        "CREATE TABLE source.%s AS FROM %s LIMIT 0; CALL add_files('source.%1$s', %2$s)"
                                .formatted(table, data.literal(table))));
        return warehouse;
    }

    /** Gives the first row of the script's first statement. */
    static List<String> run(Path warehouse, String script) {
        try (Connection connection = DriverManager.getConnection("jdbc:growler:" + warehouse);
                Statement statement = connection.createStatement()) {
            var row = new ArrayList<String>();
            if (statement.execute(script) && statement.getResultSet().next()) {
                for (int i = 1; i <= statement.getResultSet().getMetaData().getColumnCount(); i++) {
                    row.add(statement.getResultSet().getString(i));
                }
            }
            return row;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
