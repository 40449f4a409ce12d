package dev.growler.formats.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import dev.growler.executor.work.WriterCalendar;
import dev.growler.formats.file.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** The footer of a Parquet file that is to be loaded. */
public final class Footer {
    /** All that decides how a file is read. Files that agree in it share a scan. */
    public record Contents(List<SchemaElement> schema, List<List<FieldMeaning>> columns, WriterCalendar calendar) {}

    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED = "PARE";
    private static final int TRAILER = 8;

    private final SourceFile file;
    private final Path path;
    private final long start;
    private final FileMetaData metadata;
    private final Map<String, String> notes = new HashMap<>();

    private Footer(SourceFile file, Path path, long start, FileMetaData metadata) {
        this.file = file;
        this.path = path;
        this.start = start;
        this.metadata = metadata;
        if (metadata.isSetKey_value_metadata()) {
            metadata.getKey_value_metadata()
                    .forEach(note -> notes.put(note.getKey(), requireNonNullElse(note.getValue(), "")));
        }
        // An annotation that is newer than the library is read as an empty one, which can be neither compared nor
        // written.
        metadata.getSchema().stream()
                .filter(field ->
                        field.isSetLogicalType() && !field.getLogicalType().isSet())
                .forEach(SchemaElement::unsetLogicalType);
    }

    /** The path is that of the file's bytes, unpacked. */
    public static Footer of(SourceFile file, Path path) {
        try (var bytes = new RandomAccessFile(path.toFile(), "r")) {
            long end = bytes.length() - TRAILER;
            if (end < MAGIC.length()) {
                throw file.refusal("it is not a sound Parquet file: it is too short");
            }
            bytes.seek(end);
            int size = Integer.reverseBytes(bytes.readInt());
            String magic = new String(read(bytes, MAGIC.length()), US_ASCII);
            if (magic.equals(ENCRYPTED)) {
                throw file.refusal("it is an encrypted Parquet file, which is not supported");
            } else if (!magic.equals(MAGIC) || size < 0 || size > end) {
                throw file.refusal("it is not a sound Parquet file: it has no footer, and may be cut short");
            }
            bytes.seek(end - size);
            return parse(file, path, end - size, read(bytes, size));
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    private static byte[] read(RandomAccessFile file, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.readFully(bytes);
        return bytes;
    }

    private static Footer parse(SourceFile file, Path path, long start, byte[] footer) {
        try {
            return new Footer(file, path, start, Util.readFileMetaData(new ByteArrayInputStream(footer)));
        } catch (IOException | RuntimeException e) {
            throw file.refusal("it is not a sound Parquet file: its footer is damaged");
        }
    }

    public Contents contents() {
        return new FieldMeanings(file, metadata.getSchema(), notes).contents();
    }

    /**
     * What DuckDB is to read: the file itself, or a copy in the folder without the annotations that DuckDB would follow to
     * other values. From the copy it reads wide decimals and geometries as their bytes.
     */
    public Path readable(Supplier<Path> folder) {
        if (!notes.containsKey(FieldMeanings.GEO)
                && metadata.getSchema().stream().noneMatch(FieldMeanings::isMisread)) {
            return path;
        }
        FileMetaData plain = metadata.deepCopy();
        plain.unsetKey_value_metadata();
        plain.unsetColumn_orders();
        plain.getSchema().stream().filter(FieldMeanings::isMisread).forEach(field -> {
            if (FieldMeanings.isUtcNanoTime(field)) {
                field.getLogicalType().getTIME().setIsAdjustedToUTC(false);
            } else {
                field.unsetLogicalType();
                field.unsetConverted_type();
            }
        });
        Path copy = folder.get().resolve("plain.parquet");
        try (FileChannel in = FileChannel.open(path);
                var out = new RandomAccessFile(copy.toFile(), "rw")) {
            for (long done = 0; done < Math.min(start, in.size()); ) {
                done += in.transferTo(done, start - done, out.getChannel());
            }
            var footer = new ByteArrayOutputStream();
            Util.writeFileMetaData(plain, footer);
            out.write(footer.toByteArray());
            out.writeInt(Integer.reverseBytes(footer.size()));
            out.writeBytes(MAGIC);
            return copy;
        } catch (IOException e) {
            throw file.refusal("it cannot be copied to the temporary folder: " + e.getMessage());
        }
    }
}
