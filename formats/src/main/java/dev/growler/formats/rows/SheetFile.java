package dev.growler.formats.rows;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.Names;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.Workbook.Sheet;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Notices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One sheet of an xlsx workbook.
 *
 * @param sheet its index among the workbook's sheets
 */
public record SheetFile(SourceFile file, Path workbook, int sheet, HeaderLayout layout, ReadOptions options)
        implements RowFile {
    /** A sheet with one column of at most so many lines is taken for notes, beside one that holds a table. */
    private static final int NOTE_LINES = 20;

    private static final String UNCALCULATED =
            "the formula in column %s has no stored result. Open the workbook in a spreadsheet program and save it";

    public static SheetFile of(SourceFile file, Path workbook, ReadOptions options, Notices notices) {
        return open(file, workbook, book -> {
            Sheet sheet = choose(file, book, options, notices);
            List<Cells> head = head(book, sheet, options.skip().orElse(0L), HeaderLayout.LINES);
            int width = head.stream().mapToInt(Cells::size).max().orElse(0);
            HeaderLayout layout = HeaderLayout.of(
                    file, head.stream().map(line -> pad(line, width)).toList(), options, notices);
            for (Cells line : head) {
                int formula = line.cells().indexOf(SheetCells.UNCALCULATED);
                if (formula >= 0 && layout.headed() && line.line() == layout.start()) {
                    throw file.refusal(line.line(), UNCALCULATED.formatted(formula + 1));
                }
            }
            return new SheetFile(file, workbook, book.sheets().indexOf(sheet), layout, options);
        });
    }

    @Override
    public List<String> labels() {
        return layout.labels();
    }

    @Override
    public List<String> declared() {
        return layout.declared();
    }

    @Override
    public void read(Predicate<Row> visitor) {
        var uncalculated = new HashMap<Long, Row>();
        var rows = new TableRows(
                layout,
                options,
                ",",
                false,
                row -> visitor.test(requireNonNullElse(uncalculated.remove(row.line()), row)));
        boolean ended = open(
                file,
                workbook,
                book -> SheetLines.read(
                        book, book.sheets().get(sheet), options.skip().orElse(0L), line -> {
                            int formula = line.cells().indexOf(SheetCells.UNCALCULATED);
                            if (formula >= 0) {
                                String reason = UNCALCULATED.formatted(formula + 1);
                                uncalculated.put(line.line(), new Row.Malformed(line.line(), line.text(","), reason));
                            }
                            return rows.add(pad(line, layout.width()));
                        }));
        if (ended) {
            rows.finish();
        }
    }

    private static <T> T open(SourceFile file, Path workbook, Workbook.Use<T> use) {
        try {
            return Workbook.open(workbook, use);
        } catch (IOException e) {
            throw file.refusal("it is not a sound xlsx workbook: " + e.getMessage());
        }
    }

    private static Sheet choose(SourceFile file, Workbook book, ReadOptions options, Notices notices)
            throws IOException {
        List<Sheet> sheets = book.sheets();
        if (options.sheet().isPresent()) {
            String name = options.sheet().get();
            return Names.find(name, sheets, Sheet::name)
                    .orElseThrow(() -> file.refusal("it has no sheet '%s', only %s".formatted(name, names(sheets))));
        }
        var filled = new ArrayList<Sheet>();
        for (Sheet sheet : sheets) {
            if (!head(book, sheet, 0, 1).isEmpty()) {
                filled.add(sheet);
            }
        }
        if (filled.stream().anyMatch(Sheet::visible)) {
            filled.removeIf(sheet -> !sheet.visible());
        }
        var notes = new ArrayList<Sheet>();
        for (Sheet sheet : filled) {
            List<Cells> head = head(book, sheet, 0, NOTE_LINES + 1);
            if (head.size() <= NOTE_LINES && head.stream().allMatch(line -> line.size() <= 1)) {
                notes.add(sheet);
            }
        }
        if (!notes.isEmpty() && notes.size() == filled.size() - 1) {
            filled.removeAll(notes);
            notices.add(
                    "sheets",
                    "Of %s only the sheet %s was read, and not %s, with a few lines of notes"
                            .formatted(file.path(), names(filled), names(notes)));
        }
        if (filled.size() > 1) {
            throw file.refusal("it has the sheets %s. Choose one with sheet = '…'".formatted(names(filled)));
        }
        return filled.isEmpty() ? sheets.get(0) : filled.get(0);
    }

    private static String names(List<Sheet> sheets) {
        return sheets.stream().map(sheet -> "'" + sheet.name() + "'").collect(Collectors.joining(", "));
    }

    private static List<Cells> head(Workbook book, Sheet sheet, long skip, int count) throws IOException {
        var lines = new ArrayList<Cells>();
        SheetLines.read(book, sheet, skip, line -> lines.add(line) && lines.size() < count);
        return lines;
    }

    /** A sheet does not store the empty cells at the end of a row. */
    private static Cells pad(Cells line, int width) {
        var cells = new ArrayList<>(line.cells());
        cells.addAll(Collections.nCopies(Math.max(0, width - line.size()), SheetCells.EMPTY));
        return new Cells(line.line(), cells);
    }
}
