package dev.growler.executor.worker.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * The bytes of a Parquet file that lists deleted positions of one data file. A spread DELETE writes hundreds of these. DuckDB's COPY
 * and Iceberg's writer take longer to set up each one than the statement takes to find its rows, and DuckDB cannot
 * mark the two columns as required.
 */
final class PositionDeleteFile {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
    private static final Types.NestedField PATH = MetadataColumns.DELETE_FILE_PATH;
    private static final Types.NestedField POSITION = MetadataColumns.DELETE_FILE_POS;

    /** As many as in DuckDB's row groups. Each column of a group is one page. */
    private static final int GROUP_ROWS = 122_880;

    @SuppressWarnings("ArrayRecordComponent")
    private record Page(PageHeader header, byte[] content) {}

    private final byte[] path;
    private final PageCodec codec;
    private final ByteArrayOutputStream file = new ByteArrayOutputStream();
    private final List<RowGroup> groups = new ArrayList<>();
    private LongStream.Builder pending = LongStream.builder();
    private long rows;

    PositionDeleteFile(String dataFile, PageCodec codec) {
        this.path = dataFile.getBytes(UTF_8);
        this.codec = codec;
        file.writeBytes(MAGIC);
    }

    /** Positions come in ascending order. */
    void add(long position) {
        pending.add(position);
        if (++rows % GROUP_ROWS == 0) {
            endGroup();
        }
    }

    long rows() {
        return rows;
    }

    /** Where each row group starts, once the file is finished. */
    List<Long> splitOffsets() {
        return groups.stream().map(RowGroup::getFile_offset).toList();
    }

    byte[] finish() {
        if (rows % GROUP_ROWS != 0) {
            endGroup();
        }
        List<SchemaElement> schema = List.of(
                new SchemaElement("table").setNum_children(2),
                required(PATH, Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType())),
                required(POSITION, Type.INT64));
        FileMetaData footer = new FileMetaData(1, schema, rows, groups)
                .setColumn_orders(Collections.nCopies(2, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())))
                .setCreated_by("growler version 1");
        int start = file.size();
        try {
            Util.writeFileMetaData(footer, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file.writeBytes(littleEndian(Integer.BYTES).putInt(file.size() - start).array());
        file.writeBytes(MAGIC);
        return file.toByteArray();
    }

    private void endGroup() {
        long[] positions = pending.build().toArray();
        pending = LongStream.builder();
        long start = file.size();
        List<ColumnMetaData> columns = List.of(writePaths(positions.length), writePositions(positions));
        groups.add(new RowGroup(
                        columns.stream()
                                .map(column -> new ColumnChunk(0).setMeta_data(column))
                                .toList(),
                        columns.stream()
                                .mapToLong(ColumnMetaData::getTotal_uncompressed_size)
                                .sum(),
                        positions.length)
                .setFile_offset(start)
                .setTotal_compressed_size(file.size() - start));
    }

    /** A dictionary of the one path, and one run of its index. */
    private ColumnMetaData writePaths(int count) {
        var dictionary = new Page(
                new PageHeader()
                        .setType(PageType.DICTIONARY_PAGE)
                        .setDictionary_page_header(new DictionaryPageHeader(1, Encoding.PLAIN)),
                littleEndian(Integer.BYTES + path.length)
                        .putInt(path.length)
                        .put(path)
                        .array());
        // The width of an index in bits, twice the run's length in groups of seven bits, and the index.
        var run = new ByteArrayOutputStream();
        run.write(1);
        for (int rest = count * 2; rest != 0; rest >>>= 7) {
            run.write(rest > 0x7f ? rest | 0x80 : rest);
        }
        run.write(0);
        return writeColumn(
                        PATH,
                        Type.BYTE_ARRAY,
                        count,
                        List.of(dictionary, dataPage(count, Encoding.RLE_DICTIONARY, run.toByteArray())))
                .setStatistics(statistics(path, path));
    }

    private ColumnMetaData writePositions(long[] positions) {
        var plain = new byte[positions.length * Long.BYTES];
        ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(positions);
        return writeColumn(
                        POSITION,
                        Type.INT64,
                        positions.length,
                        List.of(dataPage(positions.length, Encoding.PLAIN, plain)))
                .setStatistics(statistics(
                        Arrays.copyOf(plain, Long.BYTES),
                        Arrays.copyOfRange(plain, plain.length - Long.BYTES, plain.length)));
    }

    private ColumnMetaData writeColumn(Types.NestedField field, Type type, int count, List<Page> pages) {
        ColumnMetaData column = new ColumnMetaData()
                .setType(type)
                .setPath_in_schema(List.of(field.name()))
                .setCodec(codec.name())
                .setNum_values(count);
        long start = file.size();
        long saved = 0;
        for (Page page : pages) {
            if (page.header().isSetDictionary_page_header()) {
                column.setDictionary_page_offset(file.size())
                        .addToEncodings(
                                page.header().getDictionary_page_header().getEncoding());
            } else {
                column.setData_page_offset(file.size())
                        .addToEncodings(page.header().getData_page_header().getEncoding());
            }
            try {
                byte[] compressed = codec.compress(page.content());
                Util.writePageHeader(
                        page.header()
                                .setUncompressed_page_size(page.content().length)
                                .setCompressed_page_size(compressed.length),
                        file);
                file.writeBytes(compressed);
                saved += page.content().length - compressed.length;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return column.setTotal_compressed_size(file.size() - start)
                .setTotal_uncompressed_size(file.size() - start + saved);
    }

    /** A required column has no levels, so the page holds only the values. */
    private static Page dataPage(int count, Encoding encoding, byte[] values) {
        return new Page(
                new PageHeader()
                        .setType(PageType.DATA_PAGE)
                        .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE)),
                values);
    }

    private static Statistics statistics(byte[] least, byte[] greatest) {
        return new Statistics().setNull_count(0).setMin_value(least).setMax_value(greatest);
    }

    private static SchemaElement required(Types.NestedField field, Type type) {
        return new SchemaElement(field.name())
                .setField_id(field.fieldId())
                .setType(type)
                .setRepetition_type(FieldRepetitionType.REQUIRED);
    }

    private static ByteBuffer littleEndian(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
