package dev.growler.formats.rows;

import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.file.Text;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Notices;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A file of delimited text.
 *
 * @param keepsEmptyRows whether a line of bare delimiters is a row of NULLs
 * @param sampled whether its rows are only a sample for types. Its empty strings then count as NULL, because a column
 *     that has nothing else so far may still turn out to hold numbers
 */
public record CsvFile(CsvLines lines, HeaderLayout layout, ReadOptions options, boolean keepsEmptyRows, boolean sampled)
        implements RowFile {
    /** A value that no writer has a reason to quote, unless it quotes everything. */
    private static final Pattern SIMPLE = Pattern.compile("[\\p{L}\\p{N}](?:[\\p{L}\\p{N}_. -]*[\\p{L}\\p{N}])?");

    /** Unless it is to look at the whole file, it goes by the start. */
    public static CsvFile of(Text text, ReadOptions options, boolean whole, Notices notices) throws IOException {
        SourceFile file = text.file();
        CsvSample sample = new CsvSniffer(text, options, whole, notices).sniff();
        CsvLines lines = sample.lines();
        if (!sample.head().isEmpty() && sample.head().get(0).text("").indexOf('\0') >= 0) {
            throw file.refusal("it is not text in a known encoding. Give format, or an encoding such as 'utf-16le'");
        }
        if (sample.failed()) {
            read(lines, false, line -> true);
        }

        HeaderLayout layout = HeaderLayout.of(file, sample.head(), options, notices);
        List<Cells> table = sample.head().stream()
                .filter(line -> line.line() >= layout.start())
                .toList();
        boolean padded =
                !lines.dialect().isTextFormat() && table.stream().limit(2).allMatch(CsvFile::isPadded);
        CsvDialect dialect = lines.dialect().withHabits(padded, quotesAll(lines, table, layout, whole));
        CsvLines split = lines.with(dialect);
        return new CsvFile(split, layout, options, whole && keepsEmptyRows(split, layout, options, notices), !whole);
    }

    private static boolean keepsEmptyRows(CsvLines lines, HeaderLayout layout, ReadOptions options, Notices notices)
            throws IOException {
        try {
            return options.skipEmptyRows().isPresent()
                    ? !options.skipEmptyRows().get()
                    : lines.dialect().isTextFormat() || EmptyRows.areRows(lines, layout, notices);
        } catch (CsvLines.Unsplittable e) {
            throw lines.text().file().refusal(e.line(), String.valueOf(e.getMessage()));
        }
    }

    /** Whether the writer has quoted every cell, whether it needed to or not. */
    private static boolean quotesAll(CsvLines lines, List<Cells> table, HeaderLayout layout, boolean whole)
            throws IOException {
        int cells = layout.width();
        while (cells > 1 && !layout.isDeclared(cells - 1)) {
            cells--;
        }
        try {
            return table.stream()
                            .flatMap(line -> line.cells().stream())
                            .anyMatch(cell -> SIMPLE.matcher(cell.text()).matches())
                    && lines.areQuoted(
                            cells,
                            layout.start(),
                            whole ? Long.MAX_VALUE : table.get(table.size() - 1).line());
        } catch (CsvLines.Unsplittable e) {
            throw lines.text().file().refusal(e.line(), String.valueOf(e.getMessage()));
        }
    }

    /** A first line may be padded by accident, and quoted cells hide their padding, so most of two must be. */
    private static boolean isPadded(Cells line) {
        long padded = line.cells().stream()
                .skip(1)
                .filter(cell -> cell.text().startsWith(" "))
                .count();
        return padded > 0 && 2 * padded >= line.size() - 1;
    }

    @Override
    public SourceFile file() {
        return lines.text().file();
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
    public void read(Predicate<Row> visitor) throws IOException {
        var rows = new TableRows(layout, options, lines.delimiter(), keepsEmptyRows, visitor);
        CsvDialect dialect = lines.dialect();
        CsvLines split = sampled ? lines.with(dialect.withHabits(dialect.padded(), true)) : lines;
        if (read(split, keepsEmptyRows && layout.width() == 1, rows::add)) {
            rows.finish();
        }
    }

    private static boolean read(CsvLines lines, boolean emptyLines, Predicate<Cells> visitor) throws IOException {
        try {
            return lines.readLines(emptyLines, line -> visitor.test(line.cells()));
        } catch (CsvLines.Unsplittable e) {
            throw lines.text().file().refusal(e.line(), String.valueOf(e.getMessage()));
        }
    }
}
