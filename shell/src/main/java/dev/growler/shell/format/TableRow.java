package dev.growler.shell.format;

import static java.util.Objects.requireNonNullElse;

import dev.growler.shell.io.DisplayText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A row of a table, ready for a terminal: each cell is one or more harmless lines. */
record TableRow(List<List<String>> cells) {
    static TableRow of(List<String> values) {
        return new TableRow(values.stream().map(TableRow::lines).toList());
    }

    /** The cursor's current row. */
    static TableRow of(OutputRows rows) throws SQLException {
        var values = new ArrayList<String>();
        for (int i = 0; i < rows.columns().size(); i++) {
            values.add(requireNonNullElse(rows.value(i), "NULL"));
        }
        return of(values);
    }

    long length() {
        return cells.stream()
                .flatMap(List::stream)
                .mapToLong(line -> line.length() + 1)
                .sum();
    }

    int height() {
        int height = 1;
        for (List<String> cell : cells) {
            height = Math.max(height, cell.size());
        }
        return height;
    }

    private static List<String> lines(String value) {
        return value.indexOf('\n') < 0
                ? List.of(DisplayText.harmless(value))
                : Arrays.stream(value.split("\n", -1))
                        .map(DisplayText::harmless)
                        .toList();
    }
}
