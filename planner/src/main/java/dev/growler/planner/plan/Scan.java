package dev.growler.planner.plan;

import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * The live rows of some of a table's files.
 *
 * @param table what to call the table in messages
 * @param metadata tells how to read old files: by earlier schemas and partition specs, or by the name mapping
 * @param addressed whether the columns of {@link RowAddress} follow the schema's
 */
public record Scan(
        String table, Schema schema, TableMetadata metadata, FileIO io, List<FileScanTask> files, boolean addressed)
        implements Source {}
