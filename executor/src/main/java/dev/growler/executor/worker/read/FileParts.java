package dev.growler.executor.worker.read;

import dev.growler.catalog.cache.FilePart;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types;

/** Tells which parts of remote files a scan reads. */
public final class FileParts {
    private FileParts() {}

    /** Those of the data files and then of the delete files. The ids are those of the columns in use, if they are known. */
    public static List<FilePart> of(Scan scan, Optional<Set<Integer>> used) {
        var parts = new LinkedHashMap<String, FilePart>();
        Optional<Set<Integer>> fetched = used.map(ids -> withKeys(ids, scan.files(), scan));
        Stream.<ContentFile<?>>concat(
                        scan.files().stream().map(FileScanTask::file),
                        scan.files().stream().flatMap(task -> task.deletes().stream()))
                .filter(FilePart::isFetched)
                .forEach(file -> parts.computeIfAbsent(file.location(), location -> of(file, fetched, scan)));
        return List.copyOf(parts.values());
    }

    static FilePart of(ContentFile<?> file, Optional<Set<Integer>> used, Scan scan) {
        if (file.content() != FileContent.DATA) {
            return FilePart.whole(scan.io(), file);
        } else if (!scan.extent().hasRows()) {
            return FilePart.footer(scan.io(), file);
        }
        Optional<IntPredicate> columns = used.map(ids ->
                id -> ids.contains(id) || MetadataColumns.metadataFieldIds().contains(id));
        return new FilePart(
                scan.io(),
                file,
                columns,
                Optional.ofNullable(scan.extent().rowGroups().get(file.location())));
    }

    /** An equality delete may name any field, also one that has been dropped, so with one every column is fetched. */
    static Set<Integer> withKeys(Set<Integer> ids, List<FileScanTask> files, Scan scan) {
        return files.stream().anyMatch(Source.Counted::mustOpen)
                ? scan.metadata().schemas().stream()
                        .flatMap(schema -> schema.columns().stream())
                        .map(Types.NestedField::fieldId)
                        .collect(Collectors.toSet())
                : ids;
    }
}
