package dev.growler.formats.parquet;

import dev.growler.formats.parquet.FieldMeaning.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;

/** Reads the schema that Arrow's writers keep in a Parquet footer, for the types that Parquet cannot express. */
final class ArrowSchema {
    private ArrowSchema() {}

    /** What each simple field means if Parquet has it without an annotation, depth first. Throws if the text is damaged. */
    static List<FieldMeaning> leaves(String base64) {
        ByteBuffer bytes =
                ByteBuffer.wrap(Base64.getMimeDecoder().decode(base64)).order(ByteOrder.LITTLE_ENDIAN);
        // The message follows its length, before which all but the oldest writers put a marker.
        Message message = Message.getRootAsMessage(bytes.position(bytes.getInt(0) == -1 ? 8 : 4));
        var schema = (Schema) message.header(new Schema());
        var open = new ArrayDeque<Field>();
        IntStream.range(0, schema.fieldsLength()).forEach(i -> open.add(schema.fields(i)));
        var leaves = new ArrayList<FieldMeaning>();
        for (int seen = 0; !open.isEmpty(); seen++) {
            if (seen + open.size() > bytes.limit()) {
                throw new IllegalArgumentException("The schema has more fields than bytes");
            }
            Field field = open.pop();
            if (field.childrenLength() == 0) {
                leaves.add(meaning(field));
            }
            for (int i = field.childrenLength() - 1; i >= 0; i--) {
                open.push(field.children(i));
            }
        }
        return leaves;
    }

    private static FieldMeaning meaning(Field field) {
        if (IntStream.range(0, field.customMetadataLength())
                .mapToObj(field::customMetadata)
                .anyMatch(note -> "ARROW:extension:name".equals(note.key()) && "pandas.period".equals(note.value()))) {
            return new FieldMeaning(Kind.PERIOD);
        }
        return switch (field.typeType()) {
            // The units are numbered from seconds, each a thousandth of the last.
            case Type.Duration ->
                new FieldMeaning(Kind.DURATION, 3 * (((Duration) field.type(new Duration())).unit() & 3));
            case Type.Int -> {
                var type = (Int) field.type(new Int());
                yield only(type.bitWidth() == 128, type.isSigned() ? Kind.INT128 : Kind.UINT128);
            }
            case Type.Date ->
                only(((Date) field.type(new Date())).unit() == DateUnit.MILLISECOND, Kind.DATE_MILLISECONDS);
            case Type.Time -> only(((Time) field.type(new Time())).unit() == TimeUnit.SECOND, Kind.TIME_SECONDS);
            case Type.Timestamp -> {
                var type = (Timestamp) field.type(new Timestamp());
                boolean isLocal = type.timezone() == null || type.timezone().isEmpty();
                yield only(type.unit() == TimeUnit.SECOND, isLocal ? Kind.TIMESTAMP_SECONDS : Kind.INSTANT_SECONDS);
            }
            default -> FieldMeaning.PLAIN;
        };
    }

    private static FieldMeaning only(boolean holds, Kind kind) {
        return holds ? new FieldMeaning(kind) : FieldMeaning.PLAIN;
    }
}
