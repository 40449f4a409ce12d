package dev.growler.executor.worker.write;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.worker.read.JsonNulls;
import dev.growler.executor.worker.read.ParquetFiles;
import dev.growler.planner.plan.WriteLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;

/**
 * A file as DuckDB's COPY reports it.
 *
 * @param statistics for each field's quoted path, its statistics by name
 * @param partition the value of each column of PARTITION_BY
 */
public record CopiedFile(Path path, long rows, long rowGroups, long bytes, Map<?, ?> statistics, Map<?, ?> partition) {
    /** Runs a COPY into a new file or folder. With no rows DuckDB still leaves a file, which is not among those returned. */
    public static List<CopiedFile> copy(Sql query, List<Sql> options, Path folder, Duck duck) {
        Sql copy = Sql.of(
                "COPY (?) TO ? (FORMAT parquet, RETURN_STATS, ?)",
                query,
                Sql.string(folder.toString()),
                Sql.list(options));
        return duck
                .query(
                        copy,
                        row -> new CopiedFile(
                                Path.of(row.getString("filename")),
                                row.getLong("count"),
                                Long.parseLong(String.valueOf(
                                        ((Map<?, ?>) row.getObject("extra_info")).get("row_group_count"))),
                                row.getLong("file_size_bytes"),
                                (Map<?, ?>) row.getObject("column_statistics"),
                                requireNonNullElse((Map<?, ?>) row.getObject("partition_keys"), Map.of())))
                .stream()
                .filter(file -> file.rows() > 0)
                .toList();
    }

    /** The rows of files that a COPY wrote, in the schema's types. */
    static Sql rows(List<Path> written, Schema schema, Duck duck) {
        List<Sql> slots = WriteLayout.slots(schema);
        List<Types.NestedField> columns = schema.columns();
        var nulls = new JsonNulls(written, duck);
        NameMapping mapping = MappingUtil.create(schema);
        List<Sql> typed = IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.of(
                        "? AS ?",
                        nulls.restore(
                                schema,
                                mapping,
                                columns.get(i),
                                DuckTypes.cast(
                                        Sql.of("written.?", slots.get(i)),
                                        columns.get(i).type())),
                        Sql.name(columns.get(i).name())))
                .toList();
        return Sql.of("SELECT ? FROM ? AS written(?)", Sql.list(typed), ParquetFiles.scan(written), Sql.list(slots));
    }

    CopiedFile in(Map<?, ?> other) {
        return new CopiedFile(path, rows, rowGroups, bytes, statistics, other);
    }

    /** Where each row group starts. The first follows the four bytes that mark a Parquet file. */
    List<Long> splitOffsets(Duck duck) {
        return rowGroups == 1
                ? List.of(4L)
                : duck.query(Sql.of("""
                        SELECT min(coalesce(dictionary_page_offset, data_page_offset)) AS start
                        FROM parquet_metadata(?) GROUP BY row_group_id ORDER BY start ASC
                        """, ParquetFiles.list(List.of(path))), row -> row.getLong(1));
    }

    Optional<String> statistic(List<Types.NestedField> field, String name) {
        Object values = statistics.get(
                Sql.name(field.stream().map(Types.NestedField::name).toList()).text());
        return values instanceof Map<?, ?> map ? Optional.ofNullable((String) map.get(name)) : Optional.empty();
    }
}
