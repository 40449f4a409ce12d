package dev.growler.catalog.relocate;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Edits manifests and manifest lists as plain Avro. Iceberg's own writers would work out sequence numbers and row ids
 * afresh; this way every field that is not edited stays as it was, inherited ones included.
 */
final class AvroFiles {
    private AvroFiles() {}

    static void copy(InputFile source, OutputFile target, Consumer<GenericRecord> edit) {
        try (InputStream in = source.newStream();
                var records = new DataFileStream<GenericRecord>(in, new GenericDatumReader<>());
                var writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
            records.getMetaKeys().stream()
                    .filter(key -> !DataFileWriter.isReservedMeta(key))
                    .forEach(key -> writer.setMeta(key, records.getMeta(key)));
            writer.setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL));
            writer.create(records.getSchema(), target.create());
            for (GenericRecord record : records) {
                edit.accept(record);
                writer.append(record);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot rewrite " + source.location(), e);
        }
    }

    /** Older format versions lack some fields. */
    static Optional<Object> find(GenericRecord record, String field) {
        return record.hasField(field) ? Optional.ofNullable(record.get(field)) : Optional.empty();
    }

    static void replace(GenericRecord record, String field, Function<Object, @Nullable Object> change) {
        find(record, field).ifPresent(value -> record.put(field, change.apply(value)));
    }
}
