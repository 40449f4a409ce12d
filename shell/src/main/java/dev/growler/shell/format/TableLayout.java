package dev.growler.shell.format;

import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Output;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** The widths of a table's columns. Only a terminal that is too narrow for the table makes it cut values, or leave out the last columns. */
final class TableLayout {
    /** A wider value sticks out, so that it does not pad every other row to its own length. */
    private static final int WIDEST = 200;

    private static final int NARROWEST_CUT = 10;

    private final List<OutputColumn> columns;
    private final OptionalInt terminalWidth;
    private final int[] needed;
    private final int[] widths;
    private int shown;

    TableLayout(List<OutputColumn> columns, OptionalInt terminalWidth) {
        this.columns = columns;
        this.terminalWidth = terminalWidth;
        this.needed = new int[columns.size()];
        this.widths = new int[columns.size()];
    }

    /** Makes room for these rows too. */
    void fit(List<TableRow> rows) {
        for (TableRow row : rows) {
            for (int i = 0; i < needed.length; i++) {
                for (String line : row.cells().get(i)) {
                    needed[i] = Math.max(needed[i], DisplayText.width(line));
                }
            }
        }
        shown = needed.length;
        while (shown > 1 && totalWidth(NARROWEST_CUT) > terminalWidth.orElse(Integer.MAX_VALUE)) {
            shown--;
        }
        int limit = WIDEST;
        while (limit > NARROWEST_CUT && totalWidth(limit) > terminalWidth.orElse(Integer.MAX_VALUE)) {
            limit--;
        }
        int chosen = limit;
        Arrays.setAll(widths, column -> width(column, chosen));
    }

    /** Tells of the columns for which the terminal has no room at all. */
    Optional<String> hiddenNote() {
        return shown == needed.length
                ? Optional.empty()
                : Optional.of(
                        "Only %d of %d columns fit; the format vertical shows all".formatted(shown, needed.length));
    }

    /** A horizontal line, with the given left, inner and right joints. */
    String rule(String joints) {
        StringJoiner rule = new StringJoiner(joints.substring(1, 2), joints.substring(0, 1), joints.substring(2));
        for (int i = 0; i < shown; i++) {
            rule.add("─".repeat(widths[i] + 2));
        }
        return rule.toString();
    }

    void draw(TableRow row, Output out) {
        int height = new TableRow(row.cells().subList(0, shown)).height();
        for (int level = 0; level < height; level++) {
            StringBuilder line = new StringBuilder("│");
            for (int i = 0; i < shown; i++) {
                List<String> cell = row.cells().get(i);
                line.append(' ')
                        .append(aligned(i, level < cell.size() ? cell.get(level) : ""))
                        .append(level < cell.size() - 1 ? "↵│" : " │");
            }
            out.line(line);
        }
    }

    private String aligned(int column, String text) {
        // A lone column is a plan, a definition or a value that was asked for to be read whole.
        boolean mayCut = terminalWidth.isPresent() && columns.size() > 1;
        String cell = mayCut ? DisplayText.cut(text, widths[column]) : text;
        String padding = " ".repeat(Math.max(0, widths[column] - DisplayText.width(cell)));
        return columns.get(column).isNumeric() ? padding + cell : cell + padding;
    }

    private int totalWidth(int limit) {
        return 1
                + IntStream.range(0, shown)
                        .map(column -> width(column, limit) + 3)
                        .sum();
    }

    private int width(int column, int limit) {
        return columns.get(column).isNumeric() ? needed[column] : Math.min(needed[column], limit);
    }
}
