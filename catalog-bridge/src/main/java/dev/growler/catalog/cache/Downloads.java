package dev.growler.catalog.cache;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Transfers;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sizes;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** The remote files that one statement reads. They stay on the disk until it ends or releases them, however small the cache is. */
public final class Downloads implements AutoCloseable {
    /** It holds most footers, and saves a request for each. */
    private static final int TAIL = 8 << 10;

    /** A footer takes about this much for each column of each row group. */
    private static final int FOOTER_PER_CHUNK = 100;

    private static final int LARGEST_TAIL = 256 << 10;

    /** Row groups are not copied out of a file if they are more than this share of it. */
    private static final double MOST_EXCERPTED = 0.75;

    private interface Step<T> {
        T run() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    /** The bytes that are needed of a copy, and whether they are then copied into excerpts. */
    private record Wanted(CachedFile copy, List<Range> ranges, boolean isExcerpted) {
        long size() {
            return CachedFile.sizeWithGaps(ranges) + (isExcerpted ? Range.size(ranges) : 0);
        }

        long lacking() {
            return Range.size(copy.missing(ranges)) + (isExcerpted ? Range.size(ranges) : 0);
        }
    }

    /** Some row groups of a file that follow one another, and the bytes that are needed of them. */
    private record Run(String location, int from, int to, List<Range> ranges) {}

    private final FileCache cache;
    private final Runnable checkCancelled;
    private final Map<String, CachedFile> files = new ConcurrentHashMap<>();
    private final Map<Run, FileExcerpt> excerpts = new HashMap<>();

    /** The bytes that each file has added to the disk. */
    private final Map<String, Long> taken = new ConcurrentHashMap<>();

    private volatile boolean partial;
    private volatile boolean failed;

    public Downloads(FileCache cache, Runnable checkCancelled) {
        this.cache = cache;
        this.checkCancelled = checkCancelled;
    }

    /** Fetches parts of files side by side. If they cannot fit on the disk, it fails before it fetches more than footers. */
    public void fetch(List<FilePart> parts) {
        fetch(parts, () -> {}, () -> true);
    }

    /** Does some work, and fetches as much of the parts as it can meanwhile. It fetches none unless all fit. */
    public void fetchDuring(List<FilePart> parts, Runnable work) {
        var isWorking = new AtomicBoolean(true);
        Runnable watched = () -> {
            try {
                work.run();
            } finally {
                isWorking.set(false);
            }
        };
        fetch(fits(lacking(parts)) ? parts : List.of(), watched, isWorking::get);
    }

    private void fetch(List<FilePart> parts, Runnable meanwhile, BooleanSupplier goesOn) {
        open(parts);
        var missing = new LinkedHashMap<String, List<Range>>();
        for (FilePart part : parts) {
            partial |= part.columns().isPresent();
            Wanted wanted = wanted(part);
            missing.computeIfAbsent(part.location(), location -> new ArrayList<>())
                    .addAll(wanted.ranges());
        }
        missing.replaceAll((location, ranges) -> copyOf(location).missing(ranges));
        reserve(missing.values().stream().mapToLong(Range::size).sum());
        try (var transfers = new Transfers()) {
            missing.forEach((location, pieces) -> pieces.forEach(piece -> transfers.start(() -> {
                if (goesOn.getAsBoolean()) {
                    run(location, () -> copyOf(location).fetch(piece));
                    taken.merge(location, (long) piece.length(), Long::sum);
                }
            })));
            meanwhile.run();
        } finally {
            publish(missing.keySet());
        }
    }

    /** How many bytes the parts would add to the disk. It fetches their footers. */
    public long lacking(List<FilePart> parts) {
        open(parts);
        return parts.stream().mapToLong(part -> wanted(part).lacking()).sum();
    }

    /** How many bytes the parts take, whether or not the cache has them. */
    public long size(List<FilePart> parts) {
        open(parts);
        return parts.stream().mapToLong(part -> wanted(part).size()).sum();
    }

    /** Evicts what the statement does not use until it can add so many bytes, and tells whether it can. */
    public boolean makeRoom(long bytes) {
        return bytes == 0 || (bytes <= allowance() && cache.makeRoom(bytes));
    }

    /** Whether the statement can add so many bytes to the disk. */
    public boolean fits(long bytes) {
        return bytes == 0 || bytes <= Math.min(allowance(), cache.free()) || bytes <= room();
    }

    /** How many more bytes the statement can add to the disk. */
    public long room() {
        return Math.min(allowance(), cache.room());
    }

    /** The error for a statement that needs more than its {@link #room}. The remark, if any, follows the sizes. */
    public GrowlerException noRoom(long bytes, String remark) {
        long room = room();
        return new GrowlerException(
                SqlState.DISK_FULL,
                "Cannot download the %s that the statement reads: %s%s. Read fewer rows or columns, or %s"
                        .formatted(
                                Sizes.print(bytes),
                                (room == allowance()
                                                ? "cache.statement_size leaves room for "
                                                : "the disk of " + cache.links().getParent() + " has room for ")
                                        + Sizes.print(room),
                                remark,
                                room == allowance()
                                        ? "raise that limit"
                                        : "set cache.path to a folder on a larger disk"));
    }

    /** Gives each file's footer, unless the file has none. */
    public List<Optional<ParquetFooter>> footers(FileIO io, List<? extends ContentFile<?>> stored) {
        open(stored.stream().map(file -> FilePart.footer(io, file)).toList());
        return stored.stream().map(file -> footer(file.location())).toList();
    }

    /** Fetches whole files to these paths. They may be written again under their names, so the cache keeps none. */
    public void fetchAll(FileIO io, Map<Path, FolderEntry> listed) {
        long bytes = listed.values().stream().mapToLong(FolderEntry::size).sum();
        listed.keySet().stream().findFirst().map(Disk::existingFolderOf).ifPresent(folder -> {
            if (bytes > folder.toFile().getUsableSpace()) {
                throw new GrowlerException(
                        SqlState.DISK_FULL,
                        "Cannot download the %s of files that the statement reads: the disk of %s has room for %s. Name fewer files at a time"
                                .formatted(
                                        Sizes.print(bytes),
                                        folder,
                                        Sizes.print(folder.toFile().getUsableSpace())));
            }
        });
        try (var transfers = new Transfers()) {
            listed.forEach((path, file) -> {
                run(file.location(), () -> Files.createFile(path));
                var copy = new CachedFile(
                        io.newInputFile(file.location(), file.size()),
                        file.size(),
                        path,
                        path.resolveSibling(FileCache.RANGES),
                        fetched -> {});
                copy.missing(List.of(new Range(0, file.size())))
                        .forEach(piece -> transfers.start(() -> run(file.location(), () -> copy.fetch(piece))));
            });
        }
    }

    /** The copy of a file that has been fetched. Only its footer is sure to be there, so its rows are read from its {@link #excerpts}. */
    public Path pathOf(String location) {
        return copyOf(location).path();
    }

    /**
     * Files with the rows of a part that has been fetched, and perhaps with others of its file. None names a row group that
     * has not been fetched, so it does not matter which ones a reader skips.
     */
    public List<FileExcerpt> excerpts(FilePart part) {
        Wanted wanted = wanted(part);
        if (!wanted.isExcerpted()) {
            return List.of(new FileExcerpt(wanted.copy().path(), 0));
        }
        ParquetFooter footer = footer(part.location()).orElseThrow();
        BitSet groups = part.rowGroups().orElseThrow();
        var runs = new ArrayList<FileExcerpt>();
        for (int from = groups.nextSetBit(0); from >= 0; from = groups.nextSetBit(groups.nextClearBit(from))) {
            int to = groups.nextClearBit(from);
            List<Range> ranges =
                    footer.ranges(IntStream.range(from, to), part.columns().orElse(id -> true));
            runs.add(excerpts.computeIfAbsent(new Run(part.location(), from, to, ranges), run -> excerpt(run, footer)));
        }
        return runs;
    }

    private FileExcerpt excerpt(Run run, ParquetFooter footer) {
        reserve(Range.size(run.ranges()));
        taken.merge(run.location(), Range.size(run.ranges()), Long::sum);
        Path path = cache.links().resolve(UUID.randomUUID().toString());
        try {
            run(run.location(), () -> {
                try (var file = new RandomAccessFile(path.toFile(), "rw")) {
                    copyOf(run.location()).copyTo(file, run.ranges());
                    footer.write(run.from(), run.to(), file);
                }
            });
        } catch (RuntimeException e) {
            Disk.discard(path);
            throw e;
        }
        return new FileExcerpt(path, footer.firstRow(run.from()));
    }

    /** For columns that a cluster's tasks leave out. */
    public void notePartial() {
        partial = true;
    }

    /** Whether it has left out some columns. */
    public boolean isPartial() {
        return partial;
    }

    /** Gives up the copies of files that no query is going to read without fetching them again. */
    public void release(Set<String> locations) {
        for (String location : locations) {
            Optional.ofNullable(files.remove(location)).ifPresent(copy -> Disk.discard(copy.path()));
            taken.remove(location);
        }
        for (Run run : List.copyOf(excerpts.keySet())) {
            if (locations.contains(run.location())) {
                Disk.discard(requireNonNull(excerpts.remove(run)).path());
            }
        }
        if (failed) {
            cache.trim();
        } else {
            cache.trimIfDue();
        }
    }

    private CachedFile copyOf(String location) {
        return requireNonNull(files.get(location));
    }

    private long allowance() {
        return Math.max(
                0,
                cache.statementLimit()
                        - taken.values().stream().mapToLong(Long::longValue).sum());
    }

    private void reserve(long bytes) {
        if (!makeRoom(bytes)) {
            throw noRoom(bytes, "");
        }
    }

    private Wanted wanted(FilePart part) {
        CachedFile copy = copyOf(part.location());
        Optional<ParquetFooter> found = part.isWhole() ? Optional.empty() : footer(part.location());
        if (found.isEmpty()) {
            return new Wanted(copy, List.of(new Range(0, copy.length())), false);
        }
        ParquetFooter footer = found.get();
        IntPredicate columns = part.columns().orElse(id -> true);
        List<Range> all = footer.ranges(IntStream.range(0, footer.rowGroups()), columns);
        return part.rowGroups()
                .map(groups -> footer.ranges(groups.stream(), columns))
                .filter(some -> part.rowGroups().get().isEmpty()
                        || (Range.size(some) <= MOST_EXCERPTED * Range.size(all)
                                && !copy.missing(all).isEmpty()
                                && footer.isWritable()))
                .map(some -> new Wanted(copy, some, true))
                .orElseGet(() -> new Wanted(copy, all, false));
    }

    /** A file that does not end as Parquet does is fetched whole, and its reader tells what is wrong with it. */
    private Optional<ParquetFooter> footer(String location) {
        CachedFile copy = copyOf(location);
        return attempt(location, () -> ParquetFooter.isIn(copy) ? Optional.of(cache.footer(copy)) : Optional.empty());
    }

    /** Fetches the footers of the files that are new to the statement. */
    private void open(List<FilePart> parts) {
        var unopened = new LinkedHashMap<String, FilePart>();
        parts.stream()
                .filter(part -> !files.containsKey(part.location()))
                .forEach(part -> unopened.put(part.location(), part));
        if (!unopened.isEmpty()) {
            // Even a footer needs some room.
            var unused = cache.makeRoom((long) LARGEST_TAIL * unopened.size());
        }
        Transfers.forEach(
                unopened.values(),
                part -> run(part.location(), () -> {
                    CachedFile copy = open(part);
                    if (!part.isWhole() && ParquetFooter.isIn(copy)) {
                        requireNonNull(cache.footer(copy));
                    }
                    copy.publish();
                }));
    }

    /** A tool that rewrites a delete file may leave its old length on record. */
    private CachedFile open(FilePart part) throws IOException {
        String location = part.location();
        FileIO io = part.io();
        long length = part.file().fileSizeInBytes();
        CachedFile copy = cache.open(io.newInputFile(location, length), length, storeOf(io));
        files.put(location, copy);
        try {
            copy.fetchMissing(new Range(length - tail(part), length));
            if (ParquetFooter.isIn(copy)) {
                return copy;
            }
        } catch (IOException | RuntimeException e) {
            if (io.newInputFile(location).getLength() == length) {
                throw e;
            }
        }
        Disk.discard(copy.path());
        InputFile real = io.newInputFile(location);
        copy = cache.open(real, real.getLength(), storeOf(io));
        files.put(location, copy);
        return copy;
    }

    /** How much of a file's end the first request asks for: enough for the footer, as far as the manifest tells its size. */
    private static long tail(FilePart part) {
        ContentFile<?> file = part.file();
        long groups = file.splitOffsets() == null
                ? 1 + file.recordCount() / 100_000
                : file.splitOffsets().size();
        long columns = file.columnSizes() == null ? 0 : file.columnSizes().size();
        return part.isWhole()
                ? LARGEST_TAIL
                : Math.max(TAIL, Math.min(LARGEST_TAIL, (groups + 1) * columns * FOOTER_PER_CHUNK));
    }

    /** Two stores may have a bucket of one name. */
    private static String storeOf(FileIO io) {
        return io.properties().getOrDefault("s3.endpoint", "") + "\n";
    }

    /** It also comes after a cancel, so that what has arrived is kept. */
    private void publish(Collection<String> locations) {
        Transfers.forEach(
                locations.stream()
                        .filter(location -> copyOf(location).hasUnlisted())
                        .toList(),
                location -> attempt(location, () -> {
                    copyOf(location).publish();
                    return location;
                }));
    }

    private void run(String location, Action action) {
        checkCancelled.run();
        attempt(location, () -> {
            action.run();
            return location;
        });
    }

    private <T> T attempt(String location, Step<T> step) {
        try {
            return step.run();
        } catch (IOException | RuntimeException e) {
            failed = true;
            throw e instanceof GrowlerException known
                    ? known
                    : new GrowlerException(SqlState.IO_ERROR, "Cannot fetch " + location + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        release(Set.copyOf(files.keySet()));
    }
}
