package dev.growler.server.types;

import static java.util.Objects.requireNonNull;

import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.FetchedRow;
import dev.growler.server.wire.ByteSink;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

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

    /** Both predicates are about a column. JSON's null in a variant is not SQL's NULL, although its value is null too. */
    public RowFields(List<Column> ours, List<WireColumn> columns, IntPredicate isJsonNull, IntPredicate isBinary) {
        this.isJsonNull = isJsonNull;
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
        if (row.isNull(column)) {
            boolean isJson = isJsonNull.test(column);
            out.text(isJson ? "null" : "");
            return isJson;
        }
        Way way = ways[column];
        if (way == Way.TEXT) {
            row.writeText(column, out);
        } else if (way == Way.NUMBER) {
            TextValues.decimal(row.bits(column), scales[column], out);
        } else if (way == Way.OBJECT || !TextValues.plainDate(row.bits(column), out)) {
            writers[column].write(requireNonNull(row.value(column)), out);
        }
        return true;
    }

    /** Writes their number, and each after its length. */
    public void writeSized(FetchedRow row, ByteSink out) {
        out.int16(writers.length);
        for (int column = 0; column < writers.length; column++) {
            int mark = out.skipLength();
            out.setLength(mark, write(row, column, out) ? 0 : -1);
        }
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
