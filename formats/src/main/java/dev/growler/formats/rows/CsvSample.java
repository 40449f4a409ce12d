package dev.growler.formats.rows;

import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A way to split a file, and its first lines that are not blank.
 *
 * @param failed whether the text after these lines could not be split
 */
record CsvSample(CsvLines lines, List<Cells> head, boolean failed) {
    /** Without a header, even the first line may be a row of empty strings. */
    static CsvSample of(CsvLines lines, boolean headed) throws IOException {
        var head = new ArrayList<Cells>();
        long[] chars = {0};
        try {
            lines.read(line -> {
                if (headed ? !line.isBlank() : TableRows.hasValues(line)) {
                    head.add(line);
                    chars[0] += line.text(" ").length();
                }
                return head.size() < HeaderLayout.LINES && (head.size() < 3 || chars[0] < Limits.ROW_CHARS / 16);
            });
            return new CsvSample(lines, head, false);
        } catch (CsvLines.Unsplittable e) {
            return new CsvSample(lines, head, true);
        }
    }

    boolean isBetterThan(CsvSample other) {
        return agreement() != other.agreement()
                ? agreement() > other.agreement()
                : agreement() > 0 && Cells.usualSize(head) >= Cells.usualSize(other.head);
    }

    /** How many lines it splits alike. */
    long agreement() {
        return Math.max(likeFirst(), likeMost());
    }

    boolean mentions(String delimiter) {
        return head.stream()
                .flatMap(line -> line.cells().stream())
                .anyMatch(cell -> cell.text().contains(delimiter));
    }

    /** Whether it starts with a line of words and goes on with one that has numbers or dates. */
    boolean startsWithHeader() {
        return startsWithHeader(head);
    }

    private static boolean startsWithHeader(List<Cells> lines) {
        return lines.size() > 1 && isHeaded(lines) && lines.get(1).hasData();
    }

    private static boolean isHeaded(List<Cells> lines) {
        return lines.get(0).mayHead(lines.subList(1, lines.size()));
    }

    /** The lines that have the cells of the first, if delimiters at the ends of lines do not count. */
    private long likeFirst() {
        if (head.isEmpty() || head.get(0).filled() < 2) {
            return 0;
        }
        Cells first = head.get(0);
        return head.stream()
                .filter(line -> line.nextFilled(first.size()) < 0 && first.nextFilled(line.size()) < 0)
                .count();
    }

    /** The lines of the usual size. Commas that only data has may be decimal ones, or lie within a text. */
    private long likeMost() {
        int size = Cells.usualSize(head.stream().filter(line -> line.size() > 1).toList());
        List<Cells> alike = head.stream().filter(line -> line.size() == size).toList();
        if (alike.isEmpty()) {
            return 0;
        }
        boolean clear = 2 * alike.size() > head.size() || size > 2 || startsWithHeader(alike);
        return alike.get(0).equals(head.get(0)) || (clear && isHeaded(alike)) ? alike.size() : 0;
    }
}
