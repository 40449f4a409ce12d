package dev.growler.planner.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Transfers;
import dev.growler.catalog.table.TableVersion;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/** Finds damage in a snapshot's manifests. */
final class Manifests {
    private static final int AVRO_MARKER_BYTES = 16;

    private Manifests() {}

    /**
     * A manifest that is cut off between two blocks just seems to list fewer files. Its length alone proves nothing,
     * as tools that rewrite paths leave the old one on record.
     */
    static void checkWhole(TableVersion table, List<ManifestFile> opened) throws IOException {
        Set<String> shorter = ConcurrentHashMap.newKeySet();
        try (var transfers = new Transfers()) {
            for (ManifestFile manifest : opened) {
                Runnable measure = () -> {
                    if (table.io().newInputFile(manifest.path()).getLength() < manifest.length()) {
                        shorter.add(manifest.path());
                    }
                };
                if (LocalPaths.isLocal(manifest.path())) {
                    measure.run();
                } else {
                    transfers.start(measure);
                }
            }
        }
        for (ManifestFile manifest : opened) {
            if (shorter.contains(manifest.path())) {
                read(table, manifest);
            }
        }
    }

    /** Avro's errors do not name their file, so the manifests are read again one at a time. */
    static @Nullable String diagnose(TableVersion table, Exception failure) {
        String file = requireNonNull(table.snapshot()).manifestListLocation();
        try {
            for (ManifestFile manifest : list(table)) {
                file = manifest.path();
                read(table, manifest);
            }
            return requireNonNullElse(
                    failure.getMessage(), "a manifest holds a value that is not of its column's type");
        } catch (NotFoundException e) {
            return e.getMessage();
        } catch (IOException | RuntimeException e) {
            return "the file %s is damaged: %s".formatted(file, e.getMessage());
        }
    }

    /**
     * A manifest list that is cut off just seems shorter too. The snapshot's totals raise the suspicion, but some
     * writers miscount them, so the end of the file decides.
     */
    static List<ManifestFile> list(TableVersion table) throws IOException {
        Snapshot snapshot = requireNonNull(table.snapshot());
        List<ManifestFile> manifests = snapshot.allManifests(table.io());
        long found = manifests.stream().mapToLong(Manifests::liveFiles).sum();
        long expected = total(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP).orElse(0)
                + total(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP).orElse(0);
        String location = snapshot.manifestListLocation();
        if (found < expected
                && location != null
                && (!endsWithBlock(table.io().newInputFile(location))
                        || readAgain(snapshot, table).size() != manifests.size())) {
            throw new EOFException("it leads to %d of the snapshot's %d files".formatted(found, expected));
        }
        return manifests;
    }

    /** A snapshot keeps the list that it first read, and the file may have been repaired since. */
    private static List<ManifestFile> readAgain(Snapshot snapshot, TableVersion table) {
        return SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(table.io());
    }

    /** Each of an Avro file's blocks ends with the marker that also ends its header. */
    private static boolean endsWithBlock(InputFile file) throws IOException {
        try (InputStream stream = file.newStream()) {
            String bytes = new String(stream.readAllBytes(), ISO_8859_1);
            int last = bytes.length() - AVRO_MARKER_BYTES;
            return bytes.indexOf(bytes.substring(last)) < last;
        }
    }

    /** A figure of the snapshot's summary, if its writer gave that. */
    static OptionalLong total(Snapshot snapshot, String key) {
        String total = snapshot.summary() == null ? null : snapshot.summary().get(key);
        return total != null && total.matches("\\d{1,18}")
                ? OptionalLong.of(Long.parseLong(total))
                : OptionalLong.empty();
    }

    static long liveFiles(ManifestFile manifest) {
        return (long) requireNonNullElse(manifest.addedFilesCount(), 0)
                + requireNonNullElse(manifest.existingFilesCount(), 0);
    }

    private static void read(TableVersion table, ManifestFile manifest) throws IOException {
        Map<Integer, PartitionSpec> specs = table.metadata().specsById();
        try (ManifestReader<?> files = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, table.io(), specs)
                : ManifestFiles.readDeleteManifest(manifest, table.io(), specs)) {
            long found = StreamSupport.stream(files.spliterator(), false).count();
            long expected = liveFiles(manifest);
            if (found < expected) {
                throw new EOFException("it lists %d of its %d files".formatted(found, expected));
            }
        }
    }
}
