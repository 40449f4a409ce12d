package dev.growler.planner.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.TableVersion;
import java.io.EOFException;
import java.io.IOException;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/** Finds damage in a snapshot's manifests. */
final class Manifests {
    private Manifests() {}

    /**
     * A manifest that is cut off between two blocks just seems to list fewer files. Its length alone proves nothing,
     * as tools that rewrite paths leave the old one on record.
     */
    static void checkWhole(TableVersion table) throws IOException {
        for (ManifestFile manifest : requireNonNull(table.snapshot()).allManifests(table.io())) {
            if (table.io().newInputFile(manifest.path()).getLength() < manifest.length()) {
                read(table, manifest);
            }
        }
    }

    /** Avro's errors do not name their file, so the manifests are read again one at a time. */
    static @Nullable String diagnose(TableVersion table, Exception failure) {
        Snapshot snapshot = requireNonNull(table.snapshot());
        String file = snapshot.manifestListLocation();
        try {
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                file = manifest.path();
                read(table, manifest);
            }
            return failure.getMessage();
        } catch (NotFoundException e) {
            return e.getMessage();
        } catch (IOException | RuntimeException e) {
            return "the file %s is damaged: %s".formatted(file, e.getMessage());
        }
    }

    private static void read(TableVersion table, ManifestFile manifest) throws IOException {
        Map<Integer, PartitionSpec> specs = table.metadata().specsById();
        try (ManifestReader<?> files = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, table.io(), specs)
                : ManifestFiles.readDeleteManifest(manifest, table.io(), specs)) {
            long found = StreamSupport.stream(files.spliterator(), false).count();
            long expected = (long) requireNonNullElse(manifest.addedFilesCount(), 0)
                    + requireNonNullElse(manifest.existingFilesCount(), 0);
            if (found < expected) {
                throw new EOFException("it lists %d of its %d files".formatted(found, expected));
            }
        }
    }
}
