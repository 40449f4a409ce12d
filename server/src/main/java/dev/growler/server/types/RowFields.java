package dev.growler.server.types;

import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.FetchedRow;
import dev.growler.executor.result.FlatColumn;
import dev.growler.server.wire.ByteSink;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the fields of a result's rows, in the formats that the client has chosen. */
public final class RowFields {
    /** The most common types go straight from DuckDB's bits, without an object for each value. */
    private enum Way {
        TEXT,
        NUMBER,
        DATE,
        OBJECT
    }

    private final IntPredicate isJsonNull;
    private final Way[] ways;
    private final int[] scales;
    private final ValueWriter[] writers;

    /** The columns of the rows that were fetched with {@link #first}. */
    private final @Nullable FlatColumn[] flat;

    private @Nullable FetchedRow first;

    /** Both predicates are about a column. JSON's null in a variant is not SQL's NULL, although its value is null too. */
    public RowFields(List<Column> ours, List<WireColumn> columns, IntPredicate isJsonNull, IntPredicate isBinary) {
        this.isJsonNull = isJsonNull;
        this.flat = new FlatColumn[columns.size()];
        this.ways = IntStream.range(0, columns.size())
                .mapToObj(i -> wayOf(ours.get(i).type(), isBinary.test(i)))
                .toArray(Way[]::new);
        this.scales = ours.stream().mapToInt(column -> column.type().scale()).toArray();
        this.writers = IntStream.range(0, columns.size())
                .mapToObj(i -> ValueWriter.of(columns.get(i).type(), isBinary.test(i)))
                .toArray(ValueWriter[]::new);
    }

    public int count() {
        return writers.length;
    }

    /** Writes nothing for NULL, and tells whether there was a value. */
    public boolean write(FetchedRow row, int column, ByteSink out) {
        moveTo(row);
        return writeField(row, column, out);
    }

    /** Writes their number, and each after its length. */
    public void writeSized(FetchedRow row, ByteSink out) {
        moveTo(row);
        out.int16(writers.length);
        for (int column = 0; column < writers.length; column++) {
            int mark = out.skipLength();
            out.setLength(mark, writeField(row, column, out) ? 0 : -1);
        }
    }

    private void moveTo(FetchedRow row) {
        if (first == null || !row.wasFetchedWith(first)) {
            first = row;
            Arrays.setAll(flat, column -> ways[column] == Way.OBJECT ? null : row.flat(column));
        }
    }

    private boolean writeField(FetchedRow row, int column, ByteSink out) {
        FlatColumn values = flat[column];
        int index = row.index();
        if (values == null || values.isNull(index)) {
            return writeObject(row, column, out);
        }
        Way way = ways[column];
        if (way == Way.TEXT) {
            out.bytes(values.texts(), values.start(index), values.start(index + 1) - values.start(index));
        } else if (way == Way.NUMBER) {
            TextValues.decimal(values.bits(index), scales[column], out);
        } else if (!TextValues.plainDate(values.bits(index), out)) {
            writeObject(row, column, out);
        }
        return true;
    }

    private boolean writeObject(FetchedRow row, int column, ByteSink out) {
        Object value = row.value(column);
        if (value != null && ways[column] == Way.TEXT) {
            out.text(value.toString());
        } else if (value != null) {
            writers[column].write(value, out);
        } else if (isJsonNull.test(column)) {
            out.text("null");
        } else {
            return false;
        }
        return true;
    }

    private static Way wayOf(DataType type, boolean binary) {
        return switch (type.kind()) {
            case VARCHAR, JSON -> Way.TEXT;
            case SMALLINT, INTEGER, BIGINT, DECIMAL ->
                binary || type.precision() > TextValues.LONG_DIGITS ? Way.OBJECT : Way.NUMBER;
            case DATE -> binary ? Way.OBJECT : Way.DATE;
            default -> Way.OBJECT;
        };
    }
}
