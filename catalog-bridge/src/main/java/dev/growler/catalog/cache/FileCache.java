package dev.growler.catalog.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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

    private final Path folder;
    private final long limit;
    private final Path links;
    private final AtomicLong untrimmed = new AtomicLong();

    /** Nothing is made until a file is asked for. */
    public FileCache(Path folder, long limit) {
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
        trimTo(-1);
    }

    /** Going over every entry is left until enough has come in. */
    void trimIfDue() {
        if (untrimmed.get() > limit / SLACK) {
            trim();
        }
    }

    /** Evicts what was used longest ago. */
    private void trim() {
        trimTo(limit);
    }

    private void trimTo(long most) {
        untrimmed.set(0);
        record Entry(Path folder, long used, long size) {}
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
                        lists.stream()
                                .flatMap(list -> CachedFile.read(list).stream())
                                .mapToLong(range -> range.end() - range.start())
                                .sum()));
            } else if (child.getName().startsWith(LINKS)
                    && child.lastModified() < System.currentTimeMillis() - ABANDONED.toMillis()) {
                Disk.discard(child.toPath());
            }
        }
        entries.sort(Comparator.comparingLong(Entry::used).reversed());
        long size = 0;
        for (Entry entry : entries) {
            size += entry.size();
            if (size > most) {
                Disk.discard(entry.folder());
            }
        }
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
