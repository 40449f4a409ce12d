package dev.growler.catalog.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** The parts of a Parquet file that a reader of some columns needs. What it leaves out cannot be taken for a page. */
final class ParquetRanges {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
    private static final int TRAILER = 8;

    /** It holds most footers, and saves a request for each. */
    private static final int TAIL = 8 << 10;

    private ParquetRanges() {}

    static boolean endsAsParquet(CachedFile file) throws IOException {
        byte[] tail = file.bytes(new Range(Math.max(0, file.length() - TAIL), file.length()));
        return tail.length >= TRAILER
                && Arrays.equals(tail, tail.length - MAGIC.length, tail.length, MAGIC, 0, MAGIC.length);
    }

    /** The test is asked about the ids of top-level columns. A column without an id is always needed. */
    static List<Range> of(CachedFile file, IntPredicate needed) throws IOException {
        long end = file.length() - TRAILER;
        int size = ByteBuffer.wrap(file.bytes(new Range(end, end + Integer.BYTES)))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        if (size < 0 || size > end) {
            throw new IOException("its footer is damaged");
        }
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file.bytes(new Range(end - size, end))));
        Set<String> unneeded = topLevel(footer.getSchema()).stream()
                .filter(column -> column.isSetField_id() && !needed.test(column.getField_id()))
                .map(SchemaElement::getName)
                .collect(Collectors.toSet());
        var ranges = new ArrayList<Range>();
        for (RowGroup group : footer.getRow_groups()) {
            for (ColumnChunk chunk : group.getColumns()) {
                ColumnMetaData column = chunk.getMeta_data();
                if (!unneeded.contains(column.getPath_in_schema().get(0))) {
                    long start = column.getDictionary_page_offset() > 0
                            ? Math.min(column.getDictionary_page_offset(), column.getData_page_offset())
                            : column.getData_page_offset();
                    ranges.add(new Range(start, start + column.getTotal_compressed_size()));
                    if (column.isSetBloom_filter_offset()) {
                        long filter = column.getBloom_filter_offset();
                        ranges.add(new Range(
                                filter,
                                column.isSetBloom_filter_length() ? filter + column.getBloom_filter_length() : end));
                    }
                }
            }
        }
        return ranges;
    }

    /** The list is a tree in preorder, with the root first. */
    private static List<SchemaElement> topLevel(List<SchemaElement> schema) {
        var columns = new ArrayList<SchemaElement>();
        int below = 0;
        for (SchemaElement element : schema.subList(1, schema.size())) {
            if (below == 0) {
                columns.add(element);
            } else {
                below--;
            }
            below += element.getNum_children();
        }
        return columns;
    }
}
