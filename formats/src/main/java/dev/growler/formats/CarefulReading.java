package dev.growler.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.growler.catalog.storage.Disk;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.formats.file.Compression;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.RowFile;
import dev.growler.formats.source.Input;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.Scalars;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.LongSupplier;

/** Converts every row in Java, into a scratch file that DuckDB then reads. */
final class CarefulReading {
    private static final long PACK_FROM = 64L << 20;

    /** DuckDB sizes its buffers by the longest row that it is told to expect. */
    private static final long LEAST_OBJECT_SIZE = 16L << 20;

    private CarefulReading() {}

    static Sql query(List<RowFile> files, ReadOptions options, InferredType.Struct columns, Workspace workspace) {
        ZoneId zone = ZoneId.of(workspace.duck().value(Sql.of("SELECT current_setting('TimeZone')")), ZoneId.SHORT_IDS);
        Path scratch = workspace.newFolder().resolve("rows");

        long size = files.stream()
                .mapToLong(file -> file.file().path().toFile().length())
                .sum();
        Compression packing = size < PACK_FROM ? Compression.NONE : Compression.ZSTD;
        RowWriter writer;
        long longest = 0;
        try (var bytes = new Counted(open(scratch, packing));
                JsonGenerator json =
                        new JsonFactory().setRootValueSeparator(null).createGenerator(bytes)) {
            writer = new RowWriter(json, columns, new Scalars(options, zone));
            for (int i = 0; i < files.size(); i++) {
                longest = Math.max(
                        longest,
                        write(files.get(i), i + 1, writer, () -> bytes.count + json.getOutputBuffered(), workspace));
            }
        } catch (IOException e) {
            throw Disk.failure("write", scratch, e);
        }
        var stored = new ArrayList<Sql>();
        var selected = new ArrayList<Sql>();
        for (int i = 0; i < columns.fields().size(); i++) {
            InferredType.Field column = columns.fields().get(i);
            Sql key = Sql.name(Integer.toString(i));
            stored.add(Sql.of(
                    "?: ?",
                    key,
                    Sql.string(column.shape()
                            .render(leaf -> Sql.of("VARCHAR"), Sql.of("VARCHAR"))
                            .text())));
            String ambiguity = writer.ambiguities().get(i);
            selected.add(Sql.of(
                    "? AS ?",
                    ambiguity == null ? typed(key, column.shape()) : refused(ambiguity, column.shape()),
                    Sql.name(column.name())));
        }
        stored.add(Sql.of(
                "?: 'INTEGER', ?: 'BIGINT', ?: 'STRUCT(name VARCHAR, value VARCHAR, reason VARCHAR)'",
                Sql.name(RowWriter.FILE),
                Sql.name(RowWriter.LINE),
                Sql.name(RowWriter.PROBLEM)));
        selected.add(Sql.of(
                "CAST([?] AS VARCHAR[])[?] AS ?, ? AS ?, ? AS ?",
                Sql.list(files, file -> Sql.string(file.file().path().toString())),
                Sql.name(RowWriter.FILE),
                Input.FILE,
                Sql.name(RowWriter.LINE),
                Input.LINE,
                Sql.name(RowWriter.PROBLEM),
                Input.PROBLEM));

        return Sql.of(
                "SELECT ? FROM read_json(?, columns = {?}, format = 'newline_delimited', records = true, compression = ?,"
                        + " maximum_object_size = ?, hive_partitioning = false)",
                Sql.list(selected),
                SourceFile.list(List.of(scratch)),
                Sql.list(stored),
                packing.option(),
                Sql.number(Math.max(LEAST_OBJECT_SIZE, 2 * longest)));
    }

    private static OutputStream open(Path scratch, Compression packing) throws IOException {
        OutputStream bytes = Files.newOutputStream(scratch);
        return packing == Compression.NONE
                ? bytes
                : new BufferedOutputStream(new ZstdOutputStreamNoFinalizer(bytes, 1), 1 << 17);
    }

    /** Returns the size of its longest row. */
    private static long write(RowFile file, int number, RowWriter writer, LongSupplier position, Workspace workspace) {
        var sizes = new LongSummaryStatistics();
        try {
            file.read(row -> {
                workspace.duck().checkCancelled();
                long start = position.getAsLong();
                try {
                    writer.write(file.file(), number, row);
                } catch (IOException e) {
                    throw Disk.failure("write to", workspace.duck().scratch(), e);
                }
                sizes.accept(position.getAsLong() - start);
                return true;
            });
        } catch (IOException e) {
            throw file.file().failure(e);
        }
        return sizes.getMax();
    }

    /** Text that is to be a variant has to pass through JSON, or it would become one string. */
    private static Sql typed(Sql text, InferredType shape) {
        Sql viaJson = shape.render(
                leaf -> leaf.type().isVariantType() ? Sql.of("JSON") : Sql.of("VARCHAR"), Sql.of("VARCHAR"));
        return Sql.of("CAST(CAST(? AS ?) AS ?)", text, viaJson, shape.duckType());
    }

    /** It fails only if the column is used: the table may not want it. */
    private static Sql refused(String message, InferredType shape) {
        return Sql.of(
                "CAST(? AS ?)", RaisedError.raise(SqlState.INVALID_DATA, 0, Sql.string(message)), shape.duckType());
    }

    private static final class Counted extends FilterOutputStream {
        private long count;

        Counted(OutputStream bytes) {
            super(bytes);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            count += length;
        }
    }
}
