package dev.growler.catalog.cache;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** A sparse copy of a remote file. Writers put the same bytes in the same places, so they need not take turns. */
final class CachedFile {
    private static final int PIECE = 4 << 20;
    private static final int TRIES = 3;

    /** A gap of this size is fetched sooner than a second request is answered. */
    private static final int GAP = 64 << 10;

    private static final Pattern HELD = Pattern.compile("\\[(\\d{1,18}) (\\d{1,18})]");

    /** A range in round brackets was about to be written. It may take room on the disk, and yet is not to be read. */
    private static final Pattern HELD_OR_BEGUN = Pattern.compile("[\\[(](\\d{1,18}) (\\d{1,18})[])]");

    private final InputFile remote;
    private final long length;
    private final Path path;
    private final Path list;
    private final LongConsumer meter;
    private final List<Range> unlisted = new ArrayList<>();
    private List<Range> held;

    CachedFile(InputFile remote, long length, Path path, Path list, LongConsumer meter) {
        this.remote = remote;
        this.length = length;
        this.path = path;
        this.list = list;
        this.meter = meter;
        this.held = read(list, HELD);
    }

    /** The most that the copy with this list takes on the disk, even if its writer has failed or was killed. */
    static long size(Path list) {
        return Range.size(read(list, HELD_OR_BEGUN));
    }

    /** A list that has been evicted is empty, and an entry that a crash has cut off does not count. */
    private static List<Range> read(Path list, Pattern entry) {
        try {
            return Range.joined(entry.matcher(Files.readString(list))
                    .results()
                    .map(line -> new Range(Long.parseLong(line.group(1)), Long.parseLong(line.group(2))))
                    .toList());
        } catch (IOException e) {
            return List.of();
        }
    }

    Path path() {
        return path;
    }

    long length() {
        return length;
    }

    /** How much some ranges take in a copy that holds nothing yet, with the gaps that are fetched too. */
    static long sizeWithGaps(Collection<Range> ranges) {
        return Range.size(Range.joined(ranges, GAP));
    }

    /** The requests that bring what it lacks of some ranges. */
    synchronized List<Range> missing(Collection<Range> wanted) {
        List<Range> lacking = Range.joined(wanted).stream()
                .flatMap(range -> new Range(Math.max(0, range.start()), Math.min(length, range.end()))
                        .without(held, PIECE).stream())
                .toList();
        return Range.joined(lacking, GAP).stream()
                .flatMap(range -> range.without(List.of(), PIECE).stream())
                .toList();
    }

    /** Copies ranges that it holds to the same places in another file. */
    void copyTo(RandomAccessFile other, List<Range> ranges) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            for (Range range : ranges) {
                other.seek(range.start());
                for (long at = range.start(); at < Math.min(length, range.end()); ) {
                    long copied = file.transferTo(at, range.end() - at, other.getChannel());
                    if (copied == 0) {
                        throw new EOFException("its copy in the cache is cut off");
                    }
                    at += copied;
                }
            }
        }
    }

    void fetchMissing(Range range) throws IOException {
        for (Range piece : missing(List.of(range))) {
            fetch(piece);
        }
    }

    /** Fetches what it lacks of a range, and reads that. */
    byte[] bytes(Range range) throws IOException {
        fetchMissing(range);
        var bytes = new byte[range.length()];
        try (var file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(range.start());
            file.readFully(bytes);
        }
        return bytes;
    }

    void fetch(Range piece) throws IOException {
        byte[] bytes = download(piece);
        meter.accept(bytes.length);
        note("(" + piece.start() + " " + piece.end() + ")\n");
        try (var file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(piece.start());
            file.write(bytes);
        }
        synchronized (this) {
            unlisted.add(piece);
            held = Range.joined(Stream.concat(held.stream(), Stream.of(piece)).toList());
        }
    }

    synchronized boolean hasUnlisted() {
        return !unlisted.isEmpty();
    }

    /** Tells others of what has been fetched, once a crash can no longer lose it. */
    synchronized void publish() throws IOException {
        if (unlisted.isEmpty()) {
            return;
        }
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            file.force(true);
        }
        String lines = Range.joined(unlisted).stream()
                .map(range -> "[" + range.start() + " " + range.end() + "]\n")
                .collect(Collectors.joining());
        unlisted.clear();
        note(lines);
    }

    private void note(String lines) throws IOException {
        try {
            Files.writeString(list, lines, StandardOpenOption.APPEND);
        } catch (NoSuchFileException e) {
            // It has been evicted, and lasts only as long as this statement.
            return;
        }
    }

    /** The store's client repeats a request, but not one that breaks off in its body. */
    private byte[] download(Range piece) throws IOException {
        var bytes = new byte[piece.length()];
        for (int tries = 1; ; tries++) {
            try (SeekableInputStream stream = remote.newStream()) {
                if (stream instanceof RangeReadable ranged) {
                    ranged.readFully(piece.start(), bytes);
                } else {
                    stream.seek(piece.start());
                    IOUtil.readFully(stream, bytes, 0, bytes.length);
                }
                return bytes;
            } catch (IOException e) {
                if (tries == TRIES) {
                    throw e;
                }
            }
        }
    }
}
