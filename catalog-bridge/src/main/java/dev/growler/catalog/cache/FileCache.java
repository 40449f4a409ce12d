package dev.growler.catalog.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import dev.growler.catalog.storage.Disk;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.io.InputFile;

/**
 * A folder of copies, which processes share without a lock. Each remote file has a subfolder, with a sparse copy and
 * a list of the ranges that it holds; a random name ties the two together. A statement reads a copy through a hard
 * link of its own, so anyone may evict it meanwhile.
 */
public final class FileCache implements AutoCloseable {
    static final String RANGES = ".ranges";

    private static final String LINKS = "in-use-";
    private static final Duration ABANDONED = Duration.ofDays(2);
    private static final int SLACK = 16;

    /** Between statements it leaves this much of the disk to others, or a twentieth of a small disk. */
    private static final long LEFT_FREE = 1L << 30;

    /** A statement's copies may take this share of the disk's free space. */
    private static final double SHARE_OF_FREE = 0.9;

    private static final int FOOTERS = 1000;

    private record Entry(Path folder, long used, long size) {}

    private final Path folder;
    private final long limit;
    private final long statementLimit;
    private final Path links;
    private final AtomicLong untrimmed = new AtomicLong();
    private final Cache<Path, ParquetFooter> footers = Caches.create(FOOTERS);

    /** Nothing is made until a file is asked for. */
    public FileCache(Path folder, long limit) {
        this(folder, limit, Long.MAX_VALUE);
    }

    /** The second limit is on what one statement has downloaded at a time. */
    public FileCache(Path folder, long limit, long statementLimit) {
        this.statementLimit = statementLimit;
        this.folder = folder.toAbsolutePath().normalize();
        this.limit = limit;
        this.links = this.folder.resolve(LINKS + UUID.randomUUID());
    }

    public static Path usualFolder() {
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache"), "growler", "files");
    }

    /** Where this connection's links lie. */
    public Path links() {
        return links;
    }

    /** The version tells one content from another under the same name. */
    CachedFile open(InputFile remote, long length, String version) {
        String key = digest(remote.location() + "\n" + length + "\n" + version);
        try {
            Disk.createPrivateFolders(links);
            Path link = links.resolve(key);
            Files.deleteIfExists(link);
            return new CachedFile(
                    remote, length, link, linkCopy(folder.resolve(key), link, length), untrimmed::addAndGet);
        } catch (IOException e) {
            throw Disk.failure("write to the cache (cache.path) in", folder, e);
        }
    }

    /** A copy's path stands for its content, so a footer is parsed once. */
    ParquetFooter footer(CachedFile copy) throws IOException {
        ParquetFooter footer = footers.getIfPresent(copy.path());
        if (footer == null) {
            footer = ParquetFooter.read(copy);
            footers.put(copy.path(), footer);
        }
        // The copy may be a new one, and DuckDB reads the footer from it.
        copy.fetchMissing(footer.range());
        return footer;
    }

    /** Gives the list of ranges that belongs to the copy. */
    private static Path linkCopy(Path entry, Path link, long length) throws IOException {
        for (Path ranges : lists(entry)) {
            try {
                Files.createLink(link, copyOf(ranges));
                ranges.toFile().setLastModified(System.currentTimeMillis());
                return ranges;
            } catch (NoSuchFileException e) {
                // It has just been evicted, and the next may do.
            }
        }
        try (var copy = new RandomAccessFile(link.toFile(), "rw")) {
            copy.setLength(length);
        }
        Path ranges = entry.resolve(UUID.randomUUID() + RANGES);
        try {
            Files.createDirectories(entry);
            Files.createLink(copyOf(ranges), link);
            Files.createFile(ranges);
        } catch (FileSystemException | UnsupportedOperationException e) {
            // Evicted at once, or a disk without links: the copy serves this statement alone.
            Disk.discard(copyOf(ranges));
        }
        return ranges;
    }

    /** Evicts every copy. */
    public void clear() {
        footers.invalidateAll();
        trimTo(-1);
    }

    long statementLimit() {
        return statementLimit;
    }

    /** How much more the disk could take, once every copy that this connection does not use is evicted. */
    long room() {
        return free() + (long) (SHARE_OF_FREE * unused().mapToLong(Entry::size).sum());
    }

    /** How much more the disk can take as it is. */
    long free() {
        return (long) (SHARE_OF_FREE * disk().getUsableSpace());
    }

    /** Evicts copies until so many bytes fit on the disk, and tells whether they do. */
    boolean makeRoom(long bytes) {
        if (bytes > free() && bytes <= room()) {
            unused().sorted(Comparator.comparingLong(Entry::used))
                    .takeWhile(entry -> bytes > free())
                    .forEachOrdered(entry -> Disk.discard(entry.folder()));
        }
        return bytes <= free();
    }

    /** Going over every entry is left until enough has come in, or the disk is nearly full. */
    void trimIfDue() {
        if (untrimmed.get() > limit / SLACK || (untrimmed.get() > 0 && shortfall() > 0)) {
            trim();
        }
    }

    /** Evicts what was used longest ago. */
    void trim() {
        trimTo(limit);
    }

    private void trimTo(long limit) {
        untrimmed.set(0);
        List<Entry> entries = entries();
        long most = Math.min(limit, entries.stream().mapToLong(Entry::size).sum() - shortfall());
        long size = 0;
        for (Entry entry : entries) {
            size += entry.size();
            if (size > most) {
                Disk.discard(entry.folder());
            }
        }
    }

    /** How far the disk's free space is below what is left to others. */
    private long shortfall() {
        File disk = disk();
        return Math.max(0, Math.min(LEFT_FREE, disk.getTotalSpace() / 20) - disk.getUsableSpace());
    }

    private File disk() {
        return Disk.existingFolderOf(links).toFile();
    }

    private Stream<Entry> unused() {
        return entries().stream()
                .filter(entry -> !Files.exists(links.resolve(entry.folder().getFileName())));
    }

    /** The latest used come first. On the way it removes the links that killed processes have left. */
    private List<Entry> entries() {
        var entries = new ArrayList<Entry>();
        for (File child : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            if (child.getName().matches("\\p{XDigit}{64}")) {
                List<Path> lists = lists(child.toPath());
                entries.add(new Entry(
                        child.toPath(),
                        lists.stream()
                                .mapToLong(list -> list.toFile().lastModified())
                                .max()
                                .orElse(0),
                        lists.stream().mapToLong(CachedFile::size).sum()));
            } else if (child.getName().startsWith(LINKS)
                    && child.lastModified() < System.currentTimeMillis() - ABANDONED.toMillis()) {
                Disk.discard(child.toPath());
            }
        }
        entries.sort(Comparator.comparingLong(Entry::used).reversed());
        return entries;
    }

    @Override
    public void close() {
        Disk.discard(links);
        if (untrimmed.get() > 0) {
            trim();
        }
    }

    private static List<Path> lists(Path entry) {
        return Arrays.stream(requireNonNullElse(entry.toFile().list(), new String[0]))
                .filter(name -> name.endsWith(RANGES))
                .sorted()
                .map(entry::resolve)
                .toList();
    }

    private static Path copyOf(Path ranges) {
        return Path.of(ranges.toString().replaceFirst(Pattern.quote(RANGES) + "$", ".copy"));
    }

    private static String digest(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
