package dev.growler.executor.worker.read;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.types.FileField;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The schemas of Parquet files. A table's files never change, so each is read once for the whole process. */
final class Footers {
    private static final Caches.Kind<FileIdentity, FileField> CACHE = Caches.Kind.of(100_000);

    private Footers() {}

    static Map<Path, FileField> of(Collection<Path> files, String table, Duck duck) {
        var schemas = new HashMap<Path, FileField>();
        var unknown = new LinkedHashSet<Path>();
        for (Path file : files) {
            Optional.ofNullable(duck.caches().of(CACHE).getIfPresent(new FileIdentity(file)))
                    .ifPresentOrElse(cached -> schemas.put(file, cached), () -> unknown.add(file));
        }
        if (!unknown.isEmpty()) {
            Map<Path, FileField> read = read(List.copyOf(unknown), table, duck);
            read.forEach((file, schema) -> duck.caches().of(CACHE).put(new FileIdentity(file), schema));
            schemas.putAll(read);
        }
        return schemas;
    }

    private static Map<Path, FileField> read(List<Path> files, String table, Duck duck) {
        Sql query = FileField.footers(ParquetFiles.list(files));
        try {
            return FileField.byFile(duck.query(query, row -> List.of(row.getString(1), row.getString(2))));
        } catch (GrowlerException e) {
            throw blame(files, table, duck, e);
        }
    }

    /** DuckDB does not always say which footer it could not parse, and its transaction is now of no use for asking. */
    private static GrowlerException blame(List<Path> files, String table, Duck duck, GrowlerException failure) {
        if (failure.state() == SqlState.CANCELLED || failure.getMessage().contains(table)) {
            return failure;
        }
        return duck.firstFailing(files, file -> Sql.of("FROM parquet_schema(?)", ParquetFiles.list(List.of(file))))
                .map(file -> new GrowlerException(
                        SqlState.IO_ERROR,
                        "Cannot read table %s: the file %s is damaged: %s".formatted(table, file, failure.getMessage()),
                        failure))
                .orElse(failure);
    }
}
