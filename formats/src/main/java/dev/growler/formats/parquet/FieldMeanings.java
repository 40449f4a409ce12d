package dev.growler.formats.parquet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.executor.work.WriterCalendar;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.parquet.FieldMeaning.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.JsonUtil;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Works out what the fields of a Parquet file stand for.
 *
 * @param notes what the writer has added to the footer
 */
record FieldMeanings(SourceFile file, List<SchemaElement> schema, Map<String, String> notes) {
    static final String GEO = "geo";

    Footer.Contents contents() {
        if (!schema.isEmpty()) {
            checkNames(0);
        }
        WriterCalendar calendar = WriterCalendar.of(notes);
        List<FieldMeaning> arrow = arrowLeaves();
        JsonNode geometries = geometries();
        var columns = new ArrayList<List<FieldMeaning>>();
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
            List<FieldMeaning> column = columns.get(columns.size() - 1);
            if (inVariant > 0) {
                inVariant += field.getNum_children() - 1;
            } else if (annotation(field).isSetVARIANT()) {
                inVariant = field.getNum_children();
                column.add(FieldMeaning.PLAIN);
            } else if (isColumn && field.getType() == Type.BYTE_ARRAY && geometries.has(field.getName())) {
                column.add(new FieldMeaning(Kind.GEOMETRY));
            } else if (isLeaf(field)) {
                column.add(meaning(field, arrow.isEmpty() ? FieldMeaning.PLAIN : arrow.get(leaves), calendar));
            }
            leaves += isLeaf(field) ? 1 : 0;
        }
        return new Footer.Contents(schema, columns, calendar);
    }

    /**
     * Refuses siblings that DuckDB would tell apart only by their order, which the next file may not share. Gives the index after
     * the field's subtree.
     */
    private int checkNames(int parent) {
        var names = new HashMap<String, String>();
        int next = parent + 1;
        for (int i = 0; i < schema.get(parent).getNum_children() && next < schema.size(); i++) {
            String name = schema.get(next).getName();
            String other = names.put(Names.fold(name), name);
            if (other != null && !other.equals(name)) {
                throw file.refusal(
                        "the names %s and %s differ only in case. Load a query of the file that names them apart"
                                .formatted(other, name));
            }
            next = checkNames(next);
        }
        return next;
    }

    private static FieldMeaning meaning(SchemaElement field, FieldMeaning inArrow, WriterCalendar calendar) {
        LogicalType annotation = annotation(field);
        ConvertedType older = field.isSetLogicalType() ? null : field.getConverted_type();
        boolean isOldInstant = older == ConvertedType.TIMESTAMP_MILLIS || older == ConvertedType.TIMESTAMP_MICROS;
        if (field.getType() == Type.INT96) {
            return new FieldMeaning(Kind.INT96);
        } else if (isWideDecimal(field)) {
            return new FieldMeaning(
                    Kind.WIDE_DECIMAL,
                    annotation.isSetDECIMAL() ? annotation.getDECIMAL().getScale() : field.getScale());
        } else if (isGeometry(field)) {
            return new FieldMeaning(Kind.GEOMETRY);
        } else if (annotation.isSetTIME() && annotation.getTIME().isIsAdjustedToUTC() && !isUtcNanoTime(field)) {
            return new FieldMeaning(Kind.UTC_TIME);
        } else if (calendar.dates() && (annotation.isSetDATE() || older == ConvertedType.DATE)) {
            return new FieldMeaning(Kind.LEGACY_DATE);
        } else if (calendar.instants() && (isOldInstant || isSparksInstant(annotation))) {
            return new FieldMeaning(Kind.LEGACY_INSTANT);
        } else if (isOldInstant) {
            return new FieldMeaning(Kind.OLD_INSTANT);
        }
        boolean isBare = annotation.isSetINTEGER()
                || (!field.isSetLogicalType() && (older == null || older == ConvertedType.INT_64));
        return isBare && field.getType() == storage(inArrow.kind()) ? inArrow : FieldMeaning.PLAIN;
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
    private List<FieldMeaning> arrowLeaves() {
        String text = notes.get("ARROW:schema");
        try {
            List<FieldMeaning> leaves = text == null ? List.of() : ArrowSchema.leaves(text);
            return leaves.size()
                            == schema.stream()
                                    .skip(1)
                                    .filter(FieldMeanings::isLeaf)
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

    /** Whether DuckDB would follow its annotation to other values. */
    static boolean isMisread(SchemaElement field) {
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
    static boolean isUtcNanoTime(SchemaElement field) {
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
