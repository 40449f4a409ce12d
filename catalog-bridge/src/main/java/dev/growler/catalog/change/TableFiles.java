package dev.growler.catalog.change;

import dev.growler.catalog.loads.RecordedFiles;
import dev.growler.catalog.loads.RunPins;
import dev.growler.catalog.storage.AdoptedFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/** Walks the files that a table's metadata reaches. It reads each manifest once, and fails if it cannot. */
public final class TableFiles {
    public enum Kind {
        DATA,
        POSITION_DELETES,
        EQUALITY_DELETES,
        MANIFEST,
        MANIFEST_LIST,
        STATISTICS,
        METADATA
    }

    private final TableMetadata metadata;
    private final FileIO io;
    private final Set<String> manifests;
    private final RecordedFiles records;

    public TableFiles(TableMetadata metadata, FileIO io) {
        this(metadata, io, Set.of());
    }

    /** A walk that leaves out these manifests and manifest lists, and their files. */
    public TableFiles(TableMetadata metadata, FileIO io, Set<String> skippedManifests) {
        this.metadata = metadata;
        this.io = io;
        this.manifests = new HashSet<>(skippedManifests);
        this.records = new RecordedFiles(metadata);
    }

    /** The manifests and manifest lists that the walk has visited or skipped. */
    public Set<String> manifests() {
        return Set.copyOf(manifests);
    }

    public void visitAll(BiConsumer<String, Kind> visitor) {
        visitOwn(visitor);
        visit(metadata.snapshots(), visitor);
    }

    /** Every file that the table needs, with the adopted ones that have left its snapshots. */
    public void visitNeeded(Consumer<String> visitor) {
        visitAll((file, kind) -> visitor.accept(file));
        AdoptedFiles.read(metadata, io).forEach(visitor);
    }

    /** The files that the metadata names itself, and not through a snapshot. */
    public void visitOwn(BiConsumer<String, Kind> visitor) {
        Stream.ofNullable(metadata.metadataFileLocation()).forEach(file -> visitor.accept(file, Kind.METADATA));
        metadata.previousFiles().forEach(entry -> visitor.accept(entry.file(), Kind.METADATA));
        records.ofBranches().forEach(file -> visitor.accept(file, Kind.METADATA));
        AdoptedFiles.fileOf(metadata).ifPresent(list -> visitor.accept(list, Kind.METADATA));
        metadata.statisticsFiles().stream()
                .filter(file -> !RunPins.isPin(file))
                .forEach(file -> visitor.accept(file.path(), Kind.STATISTICS));
        metadata.partitionStatisticsFiles().forEach(file -> visitor.accept(file.path(), Kind.STATISTICS));
    }

    public void visit(Collection<Snapshot> snapshots, BiConsumer<String, Kind> visitor) {
        for (Snapshot snapshot : snapshots) {
            if (snapshot.manifestListLocation() != null) {
                if (!manifests.add(snapshot.manifestListLocation())) {
                    continue;
                }
                visitor.accept(snapshot.manifestListLocation(), Kind.MANIFEST_LIST);
            }
            records.of(snapshot).forEach(file -> visitor.accept(file, Kind.METADATA));
            for (ManifestFile manifest : snapshot.allManifests(io)) {
                if (manifests.add(manifest.path())) {
                    visitor.accept(manifest.path(), Kind.MANIFEST);
                    read(manifest, metadata, io, file -> visitor.accept(file.location(), kind(file.content())));
                }
            }
        }
    }

    /** Visits the live files of a manifest, of which it reads only the kind, the path and the size. */
    public static void read(
            ManifestFile manifest, TableMetadata metadata, FileIO io, Consumer<ContentFile<?>> visitor) {
        try (ManifestReader<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, metadata.specsById())
                : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
            files.select(List.of("content", "file_path", "file_size_in_bytes")).forEach(visitor);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + manifest.path(), e);
        }
    }

    /** The live files of a manifest of data, without their statistics. */
    public static List<DataFile> dataFiles(ManifestFile manifest, TableMetadata metadata, FileIO io) {
        return copies(ManifestFiles.read(manifest, io, metadata.specsById()), manifest);
    }

    /** The live files of a manifest of deletes, without their statistics. */
    public static List<DeleteFile> deleteFiles(ManifestFile manifest, TableMetadata metadata, FileIO io) {
        return copies(ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById()), manifest);
    }

    private static <F extends ContentFile<F>> List<F> copies(ManifestReader<F> reader, ManifestFile manifest) {
        try (reader) {
            var files = new ArrayList<F>();
            reader.forEach(file -> files.add(file.copyWithoutStats()));
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + manifest.path(), e);
        }
    }

    private static Kind kind(FileContent content) {
        return switch (content) {
            case POSITION_DELETES -> Kind.POSITION_DELETES;
            case EQUALITY_DELETES -> Kind.EQUALITY_DELETES;
            default -> Kind.DATA;
        };
    }
}
