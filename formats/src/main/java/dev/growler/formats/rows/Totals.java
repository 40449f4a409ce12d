package dev.growler.formats.rows;

import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Numeral;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether the last row of a table sums the others up. */
public final class Totals {
    /** In a syntax that Java and DuckDB share. */
    public static final String LABEL = "(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale|totaal):?";

    private static final Pattern LABELS = Pattern.compile(LABEL, Pattern.CASE_INSENSITIVE);
    private static final int LONGEST_LABEL = 13;

    /** So much of a table is kept for checking sums. In a longer one, the label is evidence enough. */
    private static final int KEPT_CHARS = 100_000;

    private final List<Cells> kept = new ArrayList<>();
    private long chars;
    private boolean labelIsData;

    /** Notes a row that is not the last. */
    void add(Cells row) {
        labelIsData = labelIsData || isLabelled(row);
        if (chars < KEPT_CHARS) {
            kept.add(row);
            chars += row.cells().stream()
                    .mapToInt(cell -> cell.text().length() + 1)
                    .sum();
        }
    }

    boolean areIn(Cells last) {
        if (kept.isEmpty() || labelIsData || !isLabelled(last)) {
            return false;
        }
        return chars >= KEPT_CHARS
                || kept.get(0).hasDatum(last.nextFilled(0))
                || IntStream.range(0, last.size()).anyMatch(column -> isSum(last, column));
    }

    /** A word such as Total, and after it nothing but numbers. */
    private static boolean isLabelled(Cells row) {
        int label = row.nextFilled(0);
        return label >= 0
                && row.bare(label).length() <= LONGEST_LABEL
                && LABELS.matcher(row.bare(label)).matches()
                && row.nextFilled(label + 1) >= 0
                && IntStream.range(label + 1, row.size())
                        .mapToObj(row::bare)
                        .allMatch(text -> text.isEmpty() || Numeral.parse(text).isPresent());
    }

    /** Nearly so, since the rows may have been rounded. */
    private boolean isSum(Cells last, int column) {
        return Stream.of(Numeral.Mark.values()).anyMatch(mark -> {
            double total = number(last, column, mark);
            double sum =
                    kept.stream().mapToDouble(row -> number(row, column, mark)).sum();
            return total != 0 && Math.abs(sum - total) <= Math.abs(total) / 50;
        });
    }

    private static double number(Cells row, int column, Numeral.Mark mark) {
        return Numeral.parse(row.bare(column))
                .map(numeral -> numeral.with(mark))
                .map(BigDecimal::doubleValue)
                .orElse(0.0);
    }
}
