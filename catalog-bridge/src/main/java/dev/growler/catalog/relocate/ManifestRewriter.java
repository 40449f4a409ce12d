package dev.growler.catalog.relocate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Relocation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Writes a table's manifest lists and manifests anew, with the files' present locations. */
final class ManifestRewriter {
    private static final int DELETED_ENTRY = 2;

    private final FileIO io;
    private final Relocation move;
    private final String folder;
    private final DeleteRewriter deletes;
    private final Map<String, InputFile> manifests = new HashMap<>();

    ManifestRewriter(FileIO io, Relocation move, String folder, DeleteRewriter deletes) {
        this.io = io;
        this.move = move;
        this.folder = folder;
        this.deletes = deletes;
    }

    /** Gives the new list's location. */
    String list(String location, long snapshotId) {
        OutputFile target = io.newOutputFile(folder + "/snap-" + snapshotId + "-" + UUID.randomUUID() + ".avro");
        AvroFiles.copy(present(location), target, entry -> {
            InputFile manifest = manifest(entry.get("manifest_path").toString());
            entry.put("manifest_path", manifest.location());
            entry.put("manifest_length", manifest.getLength());
        });
        return target.location();
    }

    InputFile manifest(String location) {
        return manifests.computeIfAbsent(location, old -> {
            OutputFile target = io.newOutputFile(folder + "/" + UUID.randomUUID() + "-m0.avro");
            AvroFiles.copy(present(old), target, this::edit);
            return target.toInputFile();
        });
    }

    private void edit(GenericRecord entry) {
        var file = (GenericRecord) entry.get("data_file");
        InputFile source = present(file.get("file_path").toString());
        file.put("file_path", source.location());
        AvroFiles.replace(file, "referenced_data_file", data -> move.apply(data.toString()));
        if (!AvroFiles.find(file, "content").equals(Optional.of(FileContent.POSITION_DELETES.id()))) {
            return;
        }
        FileFormat format = FileFormat.fromString(file.get("file_format").toString());
        // An entry that tells of a file's removal outlives the file.
        if (entry.get("status").equals(DELETED_ENTRY) && !source.exists()) {
            setPathBounds(file, null);
        } else if (format == FileFormat.PUFFIN) {
            DeleteRewriter.Vectors vectors = deletes.vectors(source);
            file.put("file_path", vectors.location());
            file.put("file_size_in_bytes", vectors.length());
            file.put("content_offset", requireNonNull(vectors.offsets().get((Long) file.get("content_offset"))));
            setPathBounds(file, null);
        } else {
            DeleteFile positions = deletes.positions(source, format);
            file.put("file_path", positions.location());
            file.put("file_size_in_bytes", positions.fileSizeInBytes());
            file.put("record_count", positions.recordCount());
            List.of("column_sizes", "value_counts", "split_offsets")
                    .forEach(stale -> AvroFiles.replace(file, stale, old -> null));
            setPathBounds(file, ContentFileUtil.referencedDataFileLocation(positions));
        }
    }

    /** Readers match a delete file to its one data file by these bounds. Without them it covers its partition. */
    private static void setPathBounds(GenericRecord file, @Nullable String onlyDataFile) {
        for (String bounds : List.of("lower_bounds", "upper_bounds")) {
            AvroFiles.replace(file, bounds, pairs -> {
                var kept = new ArrayList<GenericRecord>();
                for (Object item : (List<?>) pairs) {
                    var pair = (GenericRecord) item;
                    if (!pair.get("key").equals(MetadataColumns.DELETE_FILE_PATH.fieldId())) {
                        kept.add(pair);
                    } else if (onlyDataFile != null) {
                        pair.put("value", ByteBuffer.wrap(onlyDataFile.getBytes(UTF_8)));
                        kept.add(pair);
                    }
                }
                return kept;
            });
        }
    }

    private InputFile present(String location) {
        return io.newInputFile(move.apply(location));
    }
}
