package dev.growler.planner.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionMap;

/**
 * The live rows of some of a table's files.
 *
 * @param table what to call the table in messages
 * @param metadata tells how to read old files: by earlier schemas and partition specs, or by the name mapping
 * @param addressed whether the columns of {@link RowAddress} follow the schema's
 */
public record Scan(
        String table,
        Schema schema,
        TableMetadata metadata,
        FileIO io,
        List<FileScanTask> files,
        boolean addressed,
        Extent extent)
        implements Source {
    /**
     * How much of its remote data files a scan reads.
     *
     * @param rowGroups by a file's location, the row groups outside which its rows may be left out
     * @param hasRows false if its query is only going to be planned, which takes no more than the footers
     * @param keepsOrder whether files of unlike layouts stay in their order, so that the rows of the first files come first
     */
    public record Extent(Map<String, BitSet> rowGroups, boolean hasRows, boolean keepsOrder) {
        public static final Extent ALL = new Extent(Map.of(), true, false);
        public static final Extent FOOTERS = new Extent(Map.of(), false, false);
    }

    public Scan(
            String table,
            Schema schema,
            TableMetadata metadata,
            FileIO io,
            List<FileScanTask> files,
            boolean addressed) {
        this(table, schema, metadata, io, files, addressed, Extent.ALL);
    }

    public Scan within(Extent other) {
        return new Scan(table, schema, metadata, io, files, addressed, other);
    }

    public Optional<NameMapping> nameMapping() {
        return Optional.ofNullable(metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson);
    }

    /** The same of other files. */
    public Scan with(List<FileScanTask> others) {
        return new Scan(table, schema, metadata, io, others, addressed, extent);
    }

    /** The same rows, with only the columns that hold these fields. */
    public Scan narrowedTo(Collection<Integer> fields) {
        var columns = new Schema(schema.columns().stream()
                .filter(column -> !Collections.disjoint(
                        TypeUtil.indexById(Types.StructType.of(column)).keySet(), fields))
                .toList());
        return new Scan(table, columns, metadata, io, files, addressed, extent);
    }

    /** Every row of some files, which need not be the table's yet. */
    public Scan whole(List<DataFile> others) {
        String columns = SchemaParser.toJson(metadata.schema());
        return with(others.stream()
                .<FileScanTask>map(file -> new BaseFileScanTask(
                        file,
                        new DeleteFile[0],
                        columns,
                        PartitionSpecParser.toJson(metadata.spec(file.specId())),
                        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue())))
                .toList());
    }

    /** The files, by their layout and partition. */
    public List<List<FileScanTask>> partitions() {
        var partitions = new ArrayList<List<FileScanTask>>();
        PartitionMap<List<FileScanTask>> found = PartitionMap.create(metadata.specsById());
        for (FileScanTask task : files) {
            List<FileScanTask> partition =
                    found.computeIfAbsent(task.file().specId(), task.file().partition(), ArrayList::new);
            if (partition.isEmpty()) {
                partitions.add(partition);
            }
            partition.add(task);
        }
        return partitions;
    }

    /** The size of its data files. */
    public long bytes() {
        return files.stream().mapToLong(FileScanTask::length).sum();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
