package dev.growler.executor.check;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.util.ScanTaskUtil;

/**
 * Files that are checked in one query.
 *
 * @param scan has no files, but the columns that these are read with
 */
record FileBatch(Scan scan, List<ContentFile<?>> files) {
    /** The positions that a delete file deletes of one data file. */
    record Positions(DeleteFile deletes, String dataFile, long least, long greatest) {}

    record Verdict(Problems problems, List<Positions> deleted) {}

    long bytes() {
        return files.stream().mapToLong(ScanTaskUtil::contentSizeInBytes).sum();
    }

    Verdict check(Workspace workspace) {
        var problems = new Problems(scan.table());
        var deleted = new ArrayList<Positions>();
        List<ContentFile<?>> present = files.stream()
                .filter(file -> isThere(file, problems, workspace.duck()))
                .toList();
        try {
            if (files.get(0).format() == FileFormat.PUFFIN) {
                present.forEach(file -> checkVector((DeleteFile) file, problems).ifPresent(deleted::add));
            } else if (!present.isEmpty()) {
                deleted.addAll(checkRows(present, problems, workspace));
            }
            return new Verdict(problems, deleted);
        } catch (GrowlerException e) {
            throw problems.stoppedBy(e);
        }
    }

    /** Tools that move a table rewrite the paths in its position deletes, and leave the old size on record. */
    private boolean isThere(ContentFile<?> file, Problems problems, Duck duck) {
        duck.checkCancelled();
        InputFile stored = scan.io().newInputFile(file.location());
        if (!stored.exists()) {
            problems.add(file.location(), "it is missing");
            return false;
        } else if (file.content() != FileContent.POSITION_DELETES && stored.getLength() != file.fileSizeInBytes()) {
            problems.add(
                    file.location(),
                    "it has %d bytes, but %d are on record".formatted(stored.getLength(), file.fileSizeInBytes()));
            return false;
        }
        return true;
    }

    private List<Positions> checkRows(List<ContentFile<?>> present, Problems problems, Workspace workspace) {
        ContentFile<?> first = present.get(0);
        var check =
                new ContentCheck(scan.whole(present.stream().map(this::asRows).toList()), workspace, problems);
        if (first.content() == FileContent.DATA) {
            check.addPartition(scan.metadata().spec(first.specId()));
        }
        Sql ranges = Sql.of(
                "SELECT ?, file_path, min(pos), max(pos) FROM (?) GROUP BY ALL ORDER BY ALL ASC",
                RowAddress.FILE,
                check.run());
        return first.content() != FileContent.POSITION_DELETES
                ? List.of()
                : workspace
                        .duck()
                        .query(
                                ranges,
                                row -> new Positions(
                                        (DeleteFile) present.get(row.getInt(1)),
                                        row.getString(2),
                                        row.getLong(3),
                                        row.getLong(4)));
    }

    /** A delete file has rows and metrics too, and is read as if it were a data file. */
    private DataFile asRows(ContentFile<?> file) {
        if (file.content() == FileContent.DATA) {
            return (DataFile) file;
        }
        return DataFiles.builder(scan.metadata().spec(file.specId()))
                .withPath(file.location())
                .withFormat(file.format())
                .withPartition(file.partition())
                .withFileSizeInBytes(file.fileSizeInBytes())
                .withMetrics(new Metrics(
                        file.recordCount(),
                        null,
                        file.valueCounts(),
                        file.nullValueCounts(),
                        file.nanValueCounts(),
                        file.lowerBounds(),
                        file.upperBounds()))
                .build();
    }

    /** Iceberg's reader holds the vector against its checksum and its recorded count. */
    private Optional<Positions> checkVector(DeleteFile vector, Problems problems) {
        var positions = new LongSummaryStatistics();
        try {
            new BaseDeleteLoader(file -> scan.io().newInputFile(file.location()))
                    .loadPositionDeletes(List.of(vector), vector.referencedDataFile())
                    .forEach(positions);
        } catch (RuntimeException e) {
            problems.add(vector.location(), "it cannot be read: " + e.getMessage());
        }
        return Optional.of(new Positions(vector, vector.referencedDataFile(), positions.getMin(), positions.getMax()))
                .filter(found -> positions.getCount() > 0);
    }
}
