package dev.growler.executor.files;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.storage.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Fingerprints local files, and notices if one changes after it was first looked at. */
public final class LocalContents {
    private static final int BUFFER_BYTES = 1 << 18;

    /** A program can set a file's time of modification back, but not its ctime. */
    private static final String MARKS =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
                    ? "unix:size,lastModifiedTime,fileKey,ctime"
                    : "size,lastModifiedTime,fileKey,creationTime";

    /** @param marks what differs after a write to a file, or when another has taken its place */
    private record Stamp(long size, Map<String, Object> marks) {}

    private final Runnable checkCancelled;
    private final Map<Path, Stamp> stamps = new LinkedHashMap<>();
    private final Set<Path> opened = new HashSet<>();

    public LocalContents(Runnable checkCancelled) {
        this.checkCancelled = checkCancelled;
    }

    long sizeOf(Path file) {
        return stamps.computeIfAbsent(file, LocalContents::stamp).size();
    }

    /** Two checksums of 32 bits tell an edit as surely as a hash of 64, at a tenth of the cost. */
    public List<Fingerprint> checksums(List<Path> files) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        return files.stream().map(file -> checksum(file, buffer)).toList();
    }

    void noteOpened(List<Path> files) {
        opened.addAll(files);
    }

    void checkUnchanged() {
        stamps.forEach((file, stamp) -> {
            // An empty file that was passed over is free to grow.
            if ((stamp.size() > 0 || opened.contains(file)) && !stamp(file).equals(stamp)) {
                throw SourceFiles.changed(file.toString());
            }
        });
    }

    private Fingerprint checksum(Path file, ByteBuffer buffer) {
        long size = sizeOf(file);
        var one = new CRC32();
        var other = new CRC32C();
        try (FileChannel channel = FileChannel.open(file)) {
            while (channel.read(buffer.clear()) >= 0) {
                checkCancelled.run();
                one.update(buffer.flip());
                other.update(buffer.rewind());
            }
        } catch (IOException e) {
            throw Disk.failure("read", file, e);
        }
        return new Fingerprint(size, HexFormat.of().toHexDigits(one.getValue() << Integer.SIZE | other.getValue()));
    }

    private static Stamp stamp(Path file) {
        try {
            Map<String, Object> marks = Files.readAttributes(file, MARKS);
            return new Stamp((Long) requireNonNull(marks.get("size")), marks);
        } catch (IOException e) {
            throw Disk.failure("read", file, e);
        }
    }
}
