package dev.growler.executor.worker.write;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.worker.read.JsonNulls;
import dev.growler.executor.worker.read.ParquetFiles;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;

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
    private final List<Sql> slots;
    private int files;

    OrderedCopy(WriteLayout layout, Path folder, Duck duck) {
        this.layout = layout;
        this.folder = folder;
        this.duck = duck;
        this.slots = WriteLayout.slots(layout.schema());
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
            write(Sql.of("? ORDER BY ? ASC", rows(pieces), NUMBER)).forEach(file -> written.add(file.in(partition)));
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
                    rows(List.of(file.path())),
                    Sql.number(from),
                    Sql.number(from + step - 1))));
        }
        Disk.discard(file.path());
        return pieces;
    }

    private List<CopiedFile> writeWhole(Sql rows) {
        return CopiedFile.copy(rows, CopyOptions.forOneFile(layout), folder.resolve(files++ + ".parquet"), duck);
    }

    private Sql rows(List<Path> written) {
        List<Types.NestedField> columns = layout.schema().columns();
        var nulls = new JsonNulls(written, duck);
        NameMapping mapping = MappingUtil.create(layout.schema());
        List<Sql> typed = IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.of(
                        "? AS ?",
                        nulls.restore(
                                layout.schema(),
                                mapping,
                                columns.get(i),
                                DuckTypes.cast(
                                        Sql.of("written.?", slots.get(i)),
                                        columns.get(i).type())),
                        Sql.name(columns.get(i).name())))
                .toList();
        return Sql.of("SELECT ? FROM ? AS written(?)", Sql.list(typed), ParquetFiles.scan(written), Sql.list(slots));
    }
}
