package dev.growler.executor.worker.write;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A COPY whose files have their rows in the query's order. DuckDB keeps that only when it writes one file, so
 * partitions are first set apart with a running number, and a file that is far too large is cut up afterwards.
 */
final class OrderedCopy {
    private static final Sql NUMBER = Sql.name(RowAddress.HIDDEN + "_number");
    private static final double TOLERATED_SIZE = 1.5;

    private final WriteLayout layout;
    private final Path folder;
    private final Duck duck;

    private int files;

    OrderedCopy(WriteLayout layout, Path folder, Duck duck) {
        this.layout = layout;
        this.folder = folder;
        this.duck = duck;
    }

    /** The query gives the layout's columns, and then the named keys. */
    List<CopiedFile> copy(Sql query, List<Sql> keys) {
        if (keys.isEmpty()) {
            return write(query);
        }
        var options = new ArrayList<>(CopyOptions.forScratch(layout));
        options.add(CopyOptions.partitionedBy(keys));
        Map<Map<?, ?>, List<Path>> partitions = new LinkedHashMap<>();
        CopiedFile.copy(
                        Sql.of("SELECT *, row_number() OVER () AS ? FROM (?)", NUMBER, query),
                        options,
                        folder.resolve("apart"),
                        duck)
                .forEach(file -> partitions
                        .computeIfAbsent(file.partition(), key -> new ArrayList<>())
                        .add(file.path()));
        var written = new ArrayList<CopiedFile>();
        partitions.forEach((partition, pieces) -> {
            write(Sql.of("? ORDER BY ? ASC", CopiedFile.rows(pieces, layout.schema(), duck), NUMBER))
                    .forEach(file -> written.add(file.in(partition)));
            pieces.forEach(Disk::discard);
        });
        return written;
    }

    private List<CopiedFile> write(Sql rows) {
        return writeWhole(rows).stream().flatMap(file -> cut(file).stream()).toList();
    }

    private List<CopiedFile> cut(CopiedFile file) {
        double sizes = (double) file.bytes() / layout.fileBytes();
        if (sizes <= TOLERATED_SIZE) {
            return List.of(file);
        }
        long step = Math.max(CopyOptions.LEAST_GROUP_ROWS, (long) Math.ceil(file.rows() / Math.ceil(sizes)));
        var pieces = new ArrayList<CopiedFile>();
        for (long from = 0; from < file.rows(); from += step) {
            pieces.addAll(writeWhole(Sql.of(
                    "? WHERE file_row_number BETWEEN ? AND ?",
                    CopiedFile.rows(List.of(file.path()), layout.schema(), duck),
                    Sql.number(from),
                    Sql.number(from + step - 1))));
        }
        Disk.discard(file.path());
        return pieces;
    }

    private List<CopiedFile> writeWhole(Sql rows) {
        return CopiedFile.copy(rows, CopyOptions.forOneFile(layout), folder.resolve(files++ + ".parquet"), duck);
    }
}
