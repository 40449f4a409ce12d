package dev.growler.executor.input.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.executor.input.file.SourceFile;
import dev.growler.executor.input.parquet.Meaning.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.util.JsonUtil;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** The footer of a Parquet file that is to be loaded. */
public final class Footer {
    /** All that decides how a file is read. Files that agree in it share a scan. */
    public record Contents(List<SchemaElement> schema, List<List<Meaning>> columns, WriterCalendar calendar) {}

    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED = "PARE";
    private static final String GEO = "geo";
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
        WriterCalendar calendar = WriterCalendar.of(notes);
        List<SchemaElement> schema = metadata.getSchema();
        List<Meaning> arrow = arrowLeaves();
        JsonNode geometries = geometries();
        var columns = new ArrayList<List<Meaning>>();
        int leaves = 0;
        // The schema is a tree in preorder, with the root first. These count the fields of a subtree that are yet to
        // come.
        int inColumn = 0;
        int inVariant = 0;
        for (SchemaElement field : schema.stream().skip(1).toList()) {
            boolean isColumn = inColumn == 0;
            if (isColumn) {
                columns.add(new ArrayList<>());
            }
            inColumn += field.getNum_children() - (isColumn ? 0 : 1);
            List<Meaning> column = columns.get(columns.size() - 1);
            if (inVariant > 0) {
                inVariant += field.getNum_children() - 1;
            } else if (annotation(field).isSetVARIANT()) {
                inVariant = field.getNum_children();
                column.add(Meaning.PLAIN);
            } else if (isColumn && field.getType() == Type.BYTE_ARRAY && geometries.has(field.getName())) {
                column.add(new Meaning(Kind.GEOMETRY));
            } else if (isLeaf(field)) {
                column.add(meaning(field, arrow.isEmpty() ? Meaning.PLAIN : arrow.get(leaves), calendar));
            }
            leaves += isLeaf(field) ? 1 : 0;
        }
        return new Contents(schema, columns, calendar);
    }

    /**
     * What DuckDB is to read: the file itself, or a copy in the folder without the annotations that DuckDB would follow to
     * other values. From the copy it reads wide decimals and geometries as their bytes.
     */
    public Path readable(Supplier<Path> folder) {
        if (!notes.containsKey(GEO) && metadata.getSchema().stream().noneMatch(Footer::isMisread)) {
            return path;
        }
        FileMetaData plain = metadata.deepCopy();
        plain.unsetKey_value_metadata();
        plain.unsetColumn_orders();
        plain.getSchema().stream().filter(Footer::isMisread).forEach(field -> {
            if (isUtcNanoTime(field)) {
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

    private static Meaning meaning(SchemaElement field, Meaning inArrow, WriterCalendar calendar) {
        LogicalType annotation = annotation(field);
        ConvertedType older = field.isSetLogicalType() ? null : field.getConverted_type();
        boolean isOldInstant = older == ConvertedType.TIMESTAMP_MILLIS || older == ConvertedType.TIMESTAMP_MICROS;
        if (field.getType() == Type.INT96) {
            return new Meaning(Kind.INT96);
        } else if (isWideDecimal(field)) {
            return new Meaning(
                    Kind.WIDE_DECIMAL,
                    annotation.isSetDECIMAL() ? annotation.getDECIMAL().getScale() : field.getScale());
        } else if (isGeometry(field)) {
            return new Meaning(Kind.GEOMETRY);
        } else if (annotation.isSetTIME() && annotation.getTIME().isIsAdjustedToUTC() && !isUtcNanoTime(field)) {
            return new Meaning(Kind.UTC_TIME);
        } else if (calendar.dates() && (annotation.isSetDATE() || older == ConvertedType.DATE)) {
            return new Meaning(Kind.LEGACY_DATE);
        } else if (calendar.instants() && (isOldInstant || isSparksInstant(annotation))) {
            return new Meaning(Kind.LEGACY_INSTANT);
        } else if (isOldInstant) {
            return new Meaning(Kind.OLD_INSTANT);
        }
        boolean isBare = annotation.isSetINTEGER()
                || (!field.isSetLogicalType() && (older == null || older == ConvertedType.INT_64));
        return isBare && field.getType() == storage(inArrow.kind()) ? inArrow : Meaning.PLAIN;
    }

    /** The type in which Arrow's writers store values that Parquet has no annotation for. */
    private static Type storage(Kind kind) {
        return switch (kind) {
            case INT128, UINT128 -> Type.FIXED_LEN_BYTE_ARRAY;
            case TIME_SECONDS -> Type.INT32;
            default -> Type.INT64;
        };
    }

    /** Empty if there is no Arrow schema, or if a tool has changed the columns and left the old one in place. */
    private List<Meaning> arrowLeaves() {
        String schema = notes.get("ARROW:schema");
        try {
            List<Meaning> leaves = schema == null ? List.of() : ArrowSchema.leaves(schema);
            return leaves.size()
                            == metadata.getSchema().stream()
                                    .skip(1)
                                    .filter(Footer::isLeaf)
                                    .count()
                    ? leaves
                    : List.of();
        } catch (RuntimeException e) {
            // FlatBuffers verifies nothing, so damage can show as any exception.
            throw file.refusal("it is not a sound Parquet file: the Arrow schema in its footer is damaged");
        }
    }

    /** GeoParquet's object of the columns that hold geometries. */
    private JsonNode geometries() {
        try {
            return JsonUtil.mapper().readTree(notes.getOrDefault(GEO, "{}")).path("columns");
        } catch (JsonProcessingException e) {
            return JsonUtil.mapper().missingNode();
        }
    }

    private static boolean isLeaf(SchemaElement field) {
        return field.getNum_children() == 0;
    }

    private static boolean isMisread(SchemaElement field) {
        return isWideDecimal(field) || isGeometry(field) || isUtcNanoTime(field);
    }

    private static boolean isWideDecimal(SchemaElement field) {
        return annotation(field).isSetDECIMAL()
                ? annotation(field).getDECIMAL().getPrecision() > WideNumbers.MAX_PRECISION
                : field.getConverted_type() == ConvertedType.DECIMAL
                        && field.getPrecision() > WideNumbers.MAX_PRECISION;
    }

    private static boolean isGeometry(SchemaElement field) {
        return annotation(field).isSetGEOMETRY() || annotation(field).isSetGEOGRAPHY();
    }

    /** DuckDB's times with a zone end at microseconds. */
    private static boolean isUtcNanoTime(SchemaElement field) {
        LogicalType annotation = annotation(field);
        return annotation.isSetTIME()
                && annotation.getTIME().isIsAdjustedToUTC()
                && annotation.getTIME().getUnit().isSetNANOS();
    }

    /** Spark's local timestamps never were in the legacy calendar, and it writes no nanoseconds. */
    private static boolean isSparksInstant(LogicalType annotation) {
        return annotation.isSetTIMESTAMP()
                && annotation.getTIMESTAMP().isIsAdjustedToUTC()
                && !annotation.getTIMESTAMP().getUnit().isSetNANOS();
    }

    private static LogicalType annotation(SchemaElement field) {
        return field.isSetLogicalType() ? field.getLogicalType() : new LogicalType();
    }
}
