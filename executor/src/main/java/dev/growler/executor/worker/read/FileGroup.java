package dev.growler.executor.worker.read;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.cache.FileExcerpt;
import dev.growler.catalog.cache.FilePart;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.types.FileField;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.Transcoder;
import dev.growler.planner.plan.Scan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Files of a table that have one schema, so that DuckDB can read them in one scan.
 *
 * @param members whose rows each of the excerpts holds. A member may have several, or none
 */
record FileGroup<T>(List<T> members, List<FileExcerpt> excerpts, FileField schema) {
    private static final int LIKE_SIZES = 4;
    private static final int MOST_RUNS = 4;
    private static final int FEW_ROWS = 50_000;

    /**
     * Groups data or equality delete files. Those in Avro or ORC are first rewritten as Parquet, or left out
     * if they have no rows.
     *
     * @param columns what the query over them names
     * @param used the ids of the columns that DuckDB is going to read, if that is known
     */
    static <T> List<FileGroup<T>> of(
            List<T> members,
            Function<T, ContentFile<?>> fileOf,
            Schema columns,
            Optional<Set<Integer>> used,
            Scan scan,
            Workspace workspace) {
        workspace
                .downloads()
                .fetch(members.stream()
                        .map(fileOf)
                        .filter(FilePart::isFetched)
                        .map(file -> FileParts.of(file, used, scan))
                        .toList());
        var readable = new ArrayList<T>();
        var paths = new ArrayList<Path>();
        for (T member : members) {
            asParquet(fileOf.apply(member), columns, scan, workspace).ifPresent(path -> {
                readable.add(member);
                paths.add(path);
            });
        }
        Map<Path, FileField> schemas = Footers.of(paths, scan.table(), workspace.duck());
        var groups = new ArrayList<FileGroup<T>>();
        var open = new HashMap<FileField, FileGroup<T>>();
        for (int i = 0; i < readable.size(); i++) {
            FileField schema = requireNonNull(schemas.get(paths.get(i)));
            FileGroup<T> group = open.get(schema);
            if (group == null) {
                group = new FileGroup<>(new ArrayList<>(), new ArrayList<>(), schema);
                groups.add(group);
                if (scan.extent().keepsOrder()) {
                    open.clear();
                }
                open.put(schema, group);
            }
            ContentFile<?> file = fileOf.apply(readable.get(i));
            for (FileExcerpt excerpt : FilePart.isFetched(file) && scan.extent().hasRows()
                    ? workspace.downloads().excerpts(FileParts.of(file, used, scan))
                    : List.of(new FileExcerpt(paths.get(i), 0))) {
                group.members().add(readable.get(i));
                group.excerpts().add(excerpt);
            }
        }
        return groups.stream().filter(group -> !group.members().isEmpty()).toList();
    }

    List<Path> paths() {
        return excerpts.stream().map(FileExcerpt::path).toList();
    }

    /** An expression for the position that a row has in its member's file. */
    Sql position() {
        return excerpts.stream().allMatch(excerpt -> excerpt.firstRow() == 0)
                ? Sql.of("file_row_number")
                : Sql.of("(file_row_number + ?)", ParquetFiles.numberPerFile(excerpts, FileExcerpt::firstRow));
    }

    /** Fetches whole files. It comes before {@link #local}. */
    static void fetch(List<? extends ContentFile<?>> files, Scan scan, Workspace workspace) {
        workspace
                .downloads()
                .fetch(files.stream()
                        .filter(FilePart::isFetched)
                        .map(file -> FilePart.whole(scan.io(), file))
                        .toList());
    }

    static Path local(ContentFile<?> file, Scan scan, Workspace workspace) {
        Path path = workspace.readable(scan.io(), file.location());
        workspace.duck().errors().attribute(path, scan.table());
        StoredFiles.checkParquet(file, path, scan, workspace.duck());
        return path;
    }

    /**
     * DuckDB takes every file of a scan for as large as the first, ignores {@code explicit_cardinality}, and orders joins
     * by that guess. So where it would be far off, the files are cut into runs of like sizes.
     */
    List<FileGroup<T>> inRuns(ToLongFunction<T> rowsOf) {
        long[] rows = members.stream().mapToLong(rowsOf).toArray();
        var runs = new ArrayList<FileGroup<T>>();
        for (int from = 0, to; from < rows.length; from = to) {
            long rest = Arrays.stream(rows, from, rows.length).sum();
            long first = rows[from];
            long guess = first * (rows.length - from);
            to = runs.size() + 1 == MOST_RUNS || Math.max(rest, guess) < FEW_ROWS || areAlike(guess, rest)
                    ? rows.length
                    : IntStream.range(from + 1, rows.length)
                            .filter(i -> !areAlike(first, rows[i]))
                            .findFirst()
                            .orElse(rows.length);
            runs.add(new FileGroup<>(members.subList(from, to), excerpts.subList(from, to), schema));
        }
        return runs;
    }

    private static boolean areAlike(long one, long other) {
        return Math.max(one, other) <= LIKE_SIZES * Math.min(one, other);
    }

    Projection projection(Scan scan, Function<Types.NestedField, Sql> constants) {
        if (schema.hasIds()) {
            return new Projection(schema, null, constants);
        }
        return scan.nameMapping()
                .map(mapping -> new Projection(schema, mapping, constants))
                .orElseGet(() -> new Projection(byPosition(scan), null, constants));
    }

    /**
     * The schema with the ids that Iceberg's Java reader assumes where there is no mapping. That reader gives NULL for the stored
     * fields of a struct, which a rewrite would then lose. Adopted files were matched by name, so their positions mean nothing.
     */
    private FileField byPosition(Scan scan) {
        FileField numbered = schema.withIdsByPosition();
        boolean hasNestedFields = numbered.children().stream()
                .flatMap(column -> Stream.ofNullable(scan.schema().findType(requireNonNull(column.id()))))
                .anyMatch(type -> TypeUtil.find(type, part -> part.isStructType() || part.isVariantType()) != null);
        if (hasNestedFields || AdoptedFiles.exist(scan.metadata())) {
            throw unreadable(
                    scan,
                    excerpts.get(0).path().toString(),
                    "it has no field ids, the table has no %s, and %s cannot be matched by position"
                            .formatted(
                                    TableProperties.DEFAULT_NAME_MAPPING,
                                    hasNestedFields ? "a struct or a variant" : "a file that add_files adopted"),
                    null);
        }
        return numbered;
    }

    static GrowlerException unreadable(Scan scan, String file, @Nullable String reason, @Nullable Throwable cause) {
        return new GrowlerException(
                SqlState.IO_ERROR,
                "Cannot read table %s: the file %s: %s".formatted(scan.table(), file, reason),
                cause);
    }

    private static Optional<Path> asParquet(ContentFile<?> file, Schema columns, Scan scan, Workspace workspace) {
        StoredFiles.check(file, scan);
        if (file.format() == FileFormat.PARQUET) {
            return Optional.of(local(file, scan, workspace));
        }
        workspace.duck().checkCancelled();
        Path copy = workspace.newFolder().resolve("rows.parquet");
        try {
            Transcoder.toParquet(scan, file, columns, copy, workspace.duck());
        } catch (IOException | RuntimeException e) {
            workspace.duck().checkCancelled();
            throw unreadable(scan, file.location(), e.getMessage(), e);
        }
        // Parquet's writer makes its file at the first row.
        return Optional.of(copy).filter(Files::exists);
    }
}
