package dev.growler.catalog.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** The footer of a remote Parquet file, which tells what its row groups hold and where they lie. */
public final class ParquetFooter {
    /** A top-level column, and the position of its first chunk in each row group. */
    record TopColumn(SchemaElement element, int firstChunk) {}

    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
    private static final int TRAILER = 8;

    private final FileMetaData metadata;
    private final long start;
    private final long end;
    private final List<TopColumn> columns = new ArrayList<>();

    private ParquetFooter(FileMetaData metadata, long start, long end) {
        this.metadata = metadata;
        this.start = start;
        this.end = end;
        // The list is a tree in preorder, with the root first.
        List<SchemaElement> schema = metadata.getSchema();
        int below = 0;
        int leaves = 0;
        for (SchemaElement element : schema.subList(1, schema.size())) {
            if (below == 0) {
                columns.add(new TopColumn(element, leaves));
            } else {
                below--;
            }
            below += element.getNum_children();
            leaves += element.getNum_children() == 0 ? 1 : 0;
        }
    }

    static boolean isIn(CachedFile file) throws IOException {
        return file.length() >= TRAILER
                && Arrays.equals(file.bytes(new Range(file.length() - MAGIC.length, file.length())), MAGIC);
    }

    static ParquetFooter read(CachedFile file) throws IOException {
        long end = file.length() - TRAILER;
        int size = ByteBuffer.wrap(file.bytes(new Range(end, end + Integer.BYTES)))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        if (size < 0 || size > end) {
            throw new IOException("its footer is damaged");
        }
        byte[] bytes = file.bytes(new Range(end - size, end));
        return new ParquetFooter(Util.readFileMetaData(new ByteArrayInputStream(bytes)), end - size, end);
    }

    public int rowGroups() {
        return metadata.getRow_groupsSize();
    }

    /** The position in the file of a row group's first row. */
    long firstRow(int group) {
        return metadata.getRow_groups().subList(0, group).stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();
    }

    Range range() {
        return new Range(start, end);
    }

    FileMetaData metadata() {
        return metadata;
    }

    List<TopColumn> columns() {
        return columns;
    }

    /**
     * The bytes that a reader of some row groups needs. The test is asked about the ids of top-level columns, and a
     * column without an id is always needed. What is left out of a copy is zeros, which cannot be taken for a page.
     */
    List<Range> ranges(IntStream groups, IntPredicate needed) {
        Set<String> unneeded = columns.stream()
                .map(TopColumn::element)
                .filter(column -> column.isSetField_id() && !needed.test(column.getField_id()))
                .map(SchemaElement::getName)
                .collect(Collectors.toSet());
        return Range.joined(groups.mapToObj(metadata.getRow_groups()::get)
                .flatMap(group -> group.getColumns().stream())
                .map(ColumnChunk::getMeta_data)
                .filter(chunk -> !unneeded.contains(chunk.getPath_in_schema().get(0)))
                .flatMap(this::ranges)
                .toList());
    }

    private Stream<Range> ranges(ColumnMetaData chunk) {
        long first = chunk.getDictionary_page_offset() > 0
                ? Math.min(chunk.getDictionary_page_offset(), chunk.getData_page_offset())
                : chunk.getData_page_offset();
        var pages = new Range(first, first + chunk.getTotal_compressed_size());
        long filter = chunk.getBloom_filter_offset();
        return chunk.isSetBloom_filter_offset()
                ? Stream.of(
                        pages,
                        new Range(
                                filter,
                                chunk.isSetBloom_filter_length() ? filter + chunk.getBloom_filter_length() : end))
                : Stream.of(pages);
    }

    /** Whether {@link #write} works. Thrift cannot write back a logical type or an order that is newer than itself. */
    boolean isWritable() {
        try {
            return bytes(0, 0).length > 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Makes a Parquet file of one that has a run of row groups in their old places, with a footer that names no other. */
    void write(int from, int to, RandomAccessFile file) throws IOException {
        byte[] footer = bytes(from, to);
        file.seek(0);
        file.write(MAGIC);
        file.seek(start);
        file.write(ByteBuffer.allocate(footer.length + TRAILER)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(footer)
                .putInt(footer.length)
                .put(MAGIC)
                .array());
    }

    private byte[] bytes(int from, int to) throws IOException {
        FileMetaData part = new FileMetaData(
                        metadata.getVersion(),
                        metadata.getSchema(),
                        firstRow(to) - firstRow(from),
                        metadata.getRow_groups().subList(from, to))
                .setKey_value_metadata(metadata.getKey_value_metadata())
                .setCreated_by(metadata.getCreated_by())
                .setColumn_orders(metadata.getColumn_orders());
        var bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(part, bytes);
        return bytes.toByteArray();
    }
}
