package dev.growler.shell.format;

import dev.growler.shell.io.Output;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** A boxed table for people, written a block of rows at a time. The first block sizes it; later ones may widen it. */
record TableWriter(Output out, boolean header, Supplier<OptionalInt> terminalWidth) implements ResultWriter {
    private static final int BLOCK_ROWS = 1000;
    private static final int BLOCK_CHARS = 1 << 20;

    @Override
    public void write(OutputRows rows) throws SQLException {
        TableLayout layout = new TableLayout(rows.columns(), terminalWidth.get());
        TableRow names =
                TableRow.of(rows.columns().stream().map(OutputColumn::name).toList());
        List<TableRow> block = new ArrayList<>();
        boolean more = fill(block, rows);
        layout.fit(header ? List.of(names) : List.of());
        layout.fit(block);
        out.line(layout.rule("┌┬┐"));
        if (header) {
            layout.draw(names, out);
            out.line(layout.rule("├┼┤"));
        }
        draw(block, layout);
        while (more) {
            more = fill(block, rows);
            layout.fit(block);
            draw(block, layout);
        }
        out.line(layout.rule("└┴┘"));
        if (header) {
            out.line(rows.tally());
            layout.hiddenNote().ifPresent(out::line);
        }
    }

    private void draw(List<TableRow> block, TableLayout layout) {
        block.forEach(row -> layout.draw(row, out));
        out.flush();
    }

    /** Replaces the block's rows, and tells whether there may be more. */
    private static boolean fill(List<TableRow> block, OutputRows rows) throws SQLException {
        block.clear();
        long chars = 0;
        while (block.size() < BLOCK_ROWS && chars < BLOCK_CHARS) {
            if (!rows.next()) {
                return false;
            }
            TableRow row = TableRow.of(rows);
            chars += row.length();
            block.add(row);
        }
        return true;
    }
}
