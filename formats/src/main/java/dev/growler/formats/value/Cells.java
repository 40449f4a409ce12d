package dev.growler.formats.value;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A line of a table, before it is known whether that is a title, the header or data. */
public record Cells(long line, List<RawValue.Scalar> cells) {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    public int size() {
        return cells.size();
    }

    /** Empty past the end of the line. */
    public String bare(int index) {
        return index < size() ? cells.get(index).bare() : "";
    }

    public int filled() {
        return (int) IntStream.range(0, size()).filter(i -> !bare(i).isEmpty()).count();
    }

    /** The index of the first cell from this one on that is not blank, or else -1. */
    public int nextFilled(int from) {
        for (int i = from; i < size(); i++) {
            if (!bare(i).isEmpty()) {
                return i;
            }
        }
        return -1;
    }

    public boolean isBlank() {
        return nextFilled(0) < 0;
    }

    /** Whether the cell has a number or a date, as opposed to words or nothing. */
    public boolean hasDatum(int index) {
        String text = bare(index);
        return Numeral.parse(text).isPresent() || DateTimeText.parse(text).isPresent();
    }

    public boolean hasData() {
        return IntStream.range(0, size()).anyMatch(this::hasDatum);
    }

    /** Whether it could name the columns of these rows: it has no data, except for years above other values. */
    public boolean mayHead(List<Cells> rows) {
        return IntStream.range(0, size())
                .filter(this::hasDatum)
                .allMatch(i -> hasYear(i)
                        && 2 * rows.stream().filter(row -> row.hasYear(i)).count() < rows.size());
    }

    public boolean hasYear(int index) {
        return YEAR.matcher(bare(index)).matches();
    }

    /** The index of the last cell that is not blank, or else -1. */
    public int lastFilled() {
        return IntStream.range(0, size()).filter(i -> !bare(i).isEmpty()).max().orElse(-1);
    }

    public String text(String delimiter) {
        return cells.stream().map(RawValue.Scalar::text).collect(Collectors.joining(delimiter));
    }

    /** The number of cells that most of the cells' lines have. Of two, the earlier wins. */
    public static int usualSize(List<Cells> lines) {
        var weights = new LinkedHashMap<Integer, Integer>();
        lines.forEach(line -> weights.merge(line.size(), line.size(), Integer::sum));
        return weights.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }
}
