package dev.growler.formats.rows;

import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.Text;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Notices;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Judges whether a file is one of PostgreSQL's or Spark's exports, whose backslashes are escapes. One that may be, and
 * would then have other values, is refused if it has no header, since that is how both write by default.
 */
record Backslashes(CsvSample sample, ReadOptions options, Notices notices) {
    /** The line with which PostgreSQL's text format may end. */
    static final String END_MARK = "\\.";

    private static final Pattern NULL_CELL = Pattern.compile("(?<![^\t])\\\\N(?![^\t])");
    private static final Pattern QUOTED_CELL = Pattern.compile("(?<![^\t])\"[^\t]*\"(?![^\t])");
    /** A line in which each backslash starts an escape that PostgreSQL or MySQL writes. */
    private static final Pattern ESCAPED_LINE = Pattern.compile("(?:[^\\\\]++|\\\\(?:[\\\\Nbfnrtv0\t]|$))*+");

    private static final Pattern SPARK_FILE = Pattern.compile("part-\\d{5}-.*-c\\d{3}\\..*");
    private static final String PAIR = "\\\\";
    private static final String GIVE_TEXT_FORMAT = "quote = '' and escape = '\\' for PostgreSQL's text format";

    /** Whether it ends as PostgreSQL's text format may, and has no backslash before that which is foreign to it. */
    static boolean hasEndMark(Text text) throws IOException {
        boolean[] ended = {false};
        OptionalLong foreign = text.find(line -> {
            ended[0] = line.equals(END_MARK);
            return !ended[0] && !isEscaped(line);
        });
        return ended[0] && foreign.isEmpty();
    }

    /** For a file with tabs. A cell of \N tells PostgreSQL's text format from other text. */
    boolean showTextFormat() throws IOException {
        Text text = sample.lines().text();
        OptionalLong escape = text.find(line -> line.contains(CsvDialect.BACKSLASH));
        if (options.nulls().isPresent()
                || (escape.isEmpty() && isHeaded())
                || text.find(line -> !isEscaped(line)).isPresent()) {
            return false;
        }
        OptionalLong quoted = text.find(QUOTED_CELL.asPredicate());
        if (text.find(NULL_CELL.asPredicate()).isPresent()) {
            if (quoted.isPresent() && CsvSniffer.splits(sample.lines(), line -> true)) {
                throw text.file()
                        .refusal(
                                quoted.getAsLong(),
                                "its quotes may enclose a value or be part of it. Give null = '\\N' if they enclose it, or "
                                        + GIVE_TEXT_FORMAT);
            }
            return true;
        } else if (escape.isPresent()) {
            doubt(escape.getAsLong(), !isHeaded(), GIVE_TEXT_FORMAT);
        } else if (quoted.isEmpty() && text.hasUnixForm()) {
            refuseEmptyText();
        }
        return false;
    }

    /** For a file that was split with doubled quotes. Spark doubles each backslash in quotes, and no quote. */
    void reviewQuotedCells() throws IOException {
        CsvLines lines = sample.lines();
        if (lines.text().find(line -> line.contains(PAIR)).isEmpty()) {
            return;
        }
        long[] paired = {0};
        Predicate<CsvLines.Line> mayBeSparks = line -> line.quoted().stream()
                .mapToObj(i -> line.cells().cells().get(i).text())
                .allMatch(cell -> {
                    paired[0] =
                            paired[0] == 0 && cell.contains(PAIR) ? line.cells().line() : paired[0];
                    return !cell.contains(lines.dialect().quote())
                            && !cell.replace(PAIR, "").contains(CsvDialect.BACKSLASH);
                });
        if (CsvSniffer.splits(lines, line -> true) && lines.readLines(false, mayBeSparks) && paired[0] > 0) {
            String name = lines.text().file().path().getFileName().toString();
            doubt(paired[0], !isHeaded() || SPARK_FILE.matcher(name).matches(), "escape = '\\' for Spark's CSV");
        }
    }

    /** PostgreSQL writes an empty string as an empty cell, so it leaves none in a column of numbers or dates. */
    private void refuseEmptyText() throws IOException {
        int width = Cells.usualSize(sample.head());
        int[] words = columns(width, true);
        int[] data = columns(width, false);
        long[] first = {0};
        boolean possible = CsvSniffer.splits(sample.lines(), line -> {
            first[0] = first[0] == 0 && hasEmpty(line, words) ? line.line() : first[0];
            return !hasEmpty(line, data);
        });
        if (possible && first[0] > 0) {
            throw sample.lines()
                    .text()
                    .file()
                    .refusal(
                            first[0],
                            "an empty cell may be NULL or an empty string. Give null = '' for NULL, or "
                                    + GIVE_TEXT_FORMAT);
        }
    }

    /** The columns that have values in the first lines: either some words, or only numbers and dates. */
    private int[] columns(int width, boolean withWords) {
        return IntStream.range(0, width)
                .filter(i ->
                        sample.head().stream().anyMatch(line -> !line.bare(i).isEmpty()))
                .filter(i -> withWords
                        == sample.head().stream().anyMatch(line -> !line.bare(i).isEmpty() && !line.hasDatum(i)))
                .toArray();
    }

    private static boolean hasEmpty(Cells line, int[] columns) {
        return IntStream.of(columns)
                .anyMatch(i -> i < line.size() && line.cells().get(i).text().isEmpty());
    }

    private void doubt(long line, boolean refuse, String advice) {
        var file = sample.lines().text().file();
        if (refuse) {
            throw file.refusal(
                    line, "its backslashes may be text or escapes. Give escape = '' if they are text, or " + advice);
        }
        notices.add(
                "escapes",
                "The backslashes in %s, as on line %s, were kept as text. Give %s"
                        .formatted(file.path(), line, advice));
    }

    private static boolean isEscaped(String line) {
        return !line.contains(CsvDialect.BACKSLASH)
                || ESCAPED_LINE.matcher(line).matches();
    }

    private boolean isHeaded() {
        return options.header().orElse(true);
    }
}
