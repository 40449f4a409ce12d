package dev.growler.formats.rows;

import dev.growler.formats.file.SourceFile;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Notices;
import java.io.IOException;

/**
 * Tells a database's rows of NULLs from the empty rows that spreadsheets and editors leave. Both are lines of bare
 * delimiters, so the rest of the file has to show who wrote it.
 */
final class EmptyRows {
    private final HeaderLayout layout;
    private long first;
    private long count;
    private long sinceValues;
    private boolean emptyStrings;

    private EmptyRows(HeaderLayout layout) {
        this.layout = layout;
    }

    static boolean areRows(CsvLines lines, HeaderLayout layout, Notices notices) throws IOException {
        var seen = new EmptyRows(layout);
        if (!startsAsExport(lines, layout)
                || lines.text()
                        .find(line -> Labels.strip(line.replace(lines.delimiter(), ""))
                                .isEmpty())
                        .isEmpty()
                || !lines.readLines(true, seen::add)
                || seen.count == 0) {
            return false;
        }
        SourceFile file = lines.text().file();
        boolean leftOver = seen.count == seen.sinceValues && !seen.emptyStrings;
        if (leftOver && seen.count > 1) {
            notices.add(
                    "empty rows",
                    "Skipped the empty rows at the end of %s, from line %s on. Give skip_empty_rows = false if they are rows of NULLs"
                            .formatted(file.path(), seen.first));
            return false;
        } else if (leftOver && layout.width() == 1) {
            throw file.refusal(
                    seen.first,
                    "this last line is blank, which in a file of one column may be a NULL."
                            + " Give skip_empty_rows = true to pass over it, or false to load it");
        }
        notices.add(
                "empty rows",
                "The empty rows of %s, as on line %s, were read as rows of NULLs. Give skip_empty_rows = true to pass over them"
                        .formatted(file.path(), seen.first));
        return true;
    }

    private static boolean startsAsExport(CsvLines lines, HeaderLayout layout) throws IOException {
        CsvDialect dialect = lines.dialect();
        return lines.skip() == 0
                && dialect.comment().isEmpty()
                && !dialect.padded()
                && !dialect.quotesAll()
                && (layout.start() == 1 || !layout.headed())
                && layout.declared().size() == layout.width()
                && lines.text().hasUnixForm();
    }

    /** Returns false for a blank line that cannot be a row, which no export has. */
    private boolean add(CsvLines.Line line) {
        Cells cells = line.cells();
        emptyStrings |=
                line.quoted().stream().anyMatch(i -> cells.cells().get(i).text().isEmpty());
        if (TableRows.hasValues(cells)) {
            sinceValues = 0;
            return true;
        }
        first = count == 0 ? cells.line() : first;
        count++;
        sinceValues++;
        return cells.size() == layout.width();
    }
}
