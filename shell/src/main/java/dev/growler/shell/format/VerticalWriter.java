package dev.growler.shell.format;

import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Output;
import java.sql.SQLException;
import java.util.List;

/** One line for each value, for rows too wide to be a table. Nothing is cut. */
record VerticalWriter(Output out, boolean header) implements ResultWriter {
    private static final int RULE = 20;

    @Override
    public void write(OutputRows rows) throws SQLException {
        List<String> names = rows.columns().stream()
                .map(column -> DisplayText.harmless(column.name()))
                .toList();
        int width = names.stream().mapToInt(DisplayText::width).max().orElse(0);
        long count = 0;
        while (rows.next()) {
            out.line("── %d %s".formatted(++count, "─".repeat(RULE)));
            List<List<String>> cells = TableRow.of(rows).cells();
            for (int i = 0; i < names.size(); i++) {
                String label = names.get(i);
                for (String line : cells.get(i)) {
                    out.line(label + " ".repeat(width - DisplayText.width(label)) + " │ " + line);
                    label = "";
                }
            }
        }
        if (header) {
            out.line(rows.tally());
        }
    }
}
