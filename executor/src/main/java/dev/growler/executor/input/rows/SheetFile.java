package dev.growler.executor.input.rows;

import dev.growler.common.Names;
import dev.growler.executor.input.file.Options;
import dev.growler.executor.input.file.SourceFile;
import dev.growler.executor.input.value.Cells;
import dev.growler.executor.input.value.Notices;
import dev.growler.executor.input.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** One sheet of an xlsx workbook. */
public record SheetFile(SourceFile file, Path workbook, String sheet, Layout layout, Options options)
        implements RowFile {
    /** A sheet with one column of at most so many lines is taken for notes, beside one that holds a table. */
    private static final int NOTE_LINES = 20;

    private interface Use<T> {
        T of(ReadableWorkbook book) throws IOException;
    }

    public static SheetFile of(SourceFile file, Path workbook, Options options, Notices notices) {
        return open(file, workbook, book -> {
            Sheet sheet = choose(file, book, options, notices);
            List<Cells> head = head(book, sheet, options.skip().orElse(0L), Layout.LINES);
            int width = head.stream().mapToInt(Cells::size).max().orElse(0);
            Layout layout =
                    Layout.of(file, head.stream().map(line -> pad(line, width)).toList(), options, notices);
            return new SheetFile(file, workbook, sheet.getName(), layout, options);
        });
    }

    @Override
    public List<String> declared() {
        return layout.declared();
    }

    @Override
    public void read(Predicate<Row> visitor) {
        var rows = new TableRows(layout, options, ",", visitor);
        boolean ended = open(file, workbook, book -> {
            try (Stream<Cells> lines = lines(
                    book, book.findSheet(sheet).orElseThrow(), options.skip().orElse(0L))) {
                return lines.allMatch(line -> rows.add(pad(line, layout.width())));
            }
        });
        if (ended) {
            rows.finish();
        }
    }

    private static <T> T open(SourceFile file, Path workbook, Use<T> use) {
        try (var book = new ReadableWorkbook(workbook.toFile(), new ReadingOptions(true, true))) {
            return use.of(book);
        } catch (IOException | ExcelReaderException | NoSuchElementException e) {
            throw file.refusal("it is not a sound xlsx workbook (%s). If it is a zip archive, unpack it"
                    .formatted(e.getMessage()));
        }
    }

    private static Sheet choose(SourceFile file, ReadableWorkbook book, Options options, Notices notices)
            throws IOException {
        List<Sheet> sheets = book.getSheets().toList();
        if (options.sheet().isPresent()) {
            String name = options.sheet().get();
            return Names.find(name, sheets, Sheet::getName)
                    .orElseThrow(() -> file.refusal("it has no sheet '%s', only %s".formatted(name, names(sheets))));
        }
        var filled = new ArrayList<Sheet>();
        for (Sheet sheet : sheets) {
            if (!head(book, sheet, 0, 1).isEmpty()) {
                filled.add(sheet);
            }
        }
        if (filled.stream().anyMatch(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)) {
            filled.removeIf(sheet -> sheet.getVisibility() != SheetVisibility.VISIBLE);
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
        return filled.isEmpty() ? book.getFirstSheet() : filled.get(0);
    }

    private static String names(List<Sheet> sheets) {
        return sheets.stream().map(sheet -> "'" + sheet.getName() + "'").collect(Collectors.joining(", "));
    }

    private static List<Cells> head(ReadableWorkbook book, Sheet sheet, long skip, int count) throws IOException {
        try (Stream<Cells> lines = lines(book, sheet, skip)) {
            return lines.filter(line -> !line.isBlank()).limit(count).toList();
        }
    }

    private static Stream<Cells> lines(ReadableWorkbook book, Sheet sheet, long skip) throws IOException {
        var cells = new SheetCells(book.isDate1904());
        return sheet.openStream().filter(row -> row.getRowNum() > skip).map(row -> {
            var values = new ArrayList<Value.Scalar>();
            row.forEach(cell -> values.add(cells.valueOf(cell)));
            while (!values.isEmpty() && values.get(values.size() - 1).text().isEmpty()) {
                values.remove(values.size() - 1);
            }
            return new Cells(row.getRowNum(), values);
        });
    }

    /** A sheet does not store the empty cells at the end of a row. */
    private static Cells pad(Cells line, int width) {
        var cells = new ArrayList<>(line.cells());
        cells.addAll(Collections.nCopies(Math.max(0, width - line.size()), SheetCells.EMPTY));
        return new Cells(line.line(), cells);
    }
}
