package dev.growler.formats.rows;

import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Limits;
import dev.growler.formats.value.Notices;
import dev.growler.formats.value.RawValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where a table starts in a file, and what its columns are called.
 *
 * @param labels as the header has them; empty where it has none
 * @param unnamed the columns without a label that have values in the first rows
 * @param width how many cells a row has
 * @param start the line of the header or, if there is none, of the first row
 * @param unitsLine the line of a row of units below the header, or else 0
 */
public record HeaderLayout(
        List<String> names,
        List<String> labels,
        Set<Integer> unnamed,
        int width,
        long start,
        boolean headed,
        long unitsLine) {
    /** How many lines are enough to find it. */
    static final int LINES = 60;

    /** Values that are neither numbers nor dates, and yet name no column: truth values, UUIDs and mail addresses. */
    private static final Pattern NO_NAME = Pattern.compile(
            "(?i)true|false|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|[\\w.+-]+@[\\w-]+\\.[a-z.]+");

    private static final Pattern COMMENT = Pattern.compile("(//+|--+|[#%;*!]+) ");

    /** The lines are the first ones that are not blank, after those that the user has said to skip. */
    static HeaderLayout of(SourceFile file, List<Cells> lines, ReadOptions options, Notices notices) {
        boolean headed = options.header().orElse(true);
        if (lines.isEmpty()) {
            notices.add("empty", file.path() + " is empty");
            return new HeaderLayout(List.of(), List.of(), Set.of(), 0, 1, headed, 0);
        }
        int titles = headed && options.skip().isEmpty() ? titles(lines) : 0;
        Cells first = lines.get(titles);
        List<Cells> below = lines.subList(titles + 1, lines.size());
        if (first.size() > Limits.COLUMNS) {
            throw file.refusal(first.line(), "it has more than the limit of " + Limits.COLUMNS + " columns");
        }
        if (titles > 0) {
            notices.add(
                    "titles",
                    "Skipped what is above the header on line %s of %s, from \"%s\" on. Give skip if the header is elsewhere"
                            .formatted(
                                    first.line(),
                                    file.path(),
                                    Notices.excerpt(Labels.tidy(lines.get(0).text(" ")), 40)));
        }
        if (options.header().isEmpty() && options.skip().isEmpty()) {
            refuseWhatMayStandAbove(file, first, below, options);
        }
        if (options.header().isEmpty() && looksLikeData(first, below)) {
            throw file.refusal(
                    first.line(),
                    "\"%s\" looks like data, not like names of columns. Give header = false, or header = true"
                            .formatted(Notices.excerpt(first.text(", "), 60)));
        } else if (options.header().isEmpty() && below.isEmpty()) {
            notices.add(
                    "empty",
                    "%s has one line, which was read as its header. Give header = false if it is a row"
                            .formatted(file.path()));
        }
        List<String> labels = first.cells().stream()
                .map(cell -> headed ? Labels.tidy(cell.text()) : "")
                .toList();
        int width = headed ? width(first, below) : first.size();
        long units = options.header().isEmpty() && startsWithUnits(below)
                ? below.get(0).line()
                : 0;
        Set<Integer> unnamed = IntStream.range(0, Math.min(width, labels.size()))
                .filter(i -> labels.get(i).isEmpty()
                        && below.stream()
                                .anyMatch(row ->
                                        row.size() == width && !row.bare(i).isEmpty()))
                .boxed()
                .collect(Collectors.toSet());
        return new HeaderLayout(
                names(file, labels, width, notices), labels, unnamed, width, first.line(), headed, units);
    }

    /** A column without a name exists only if it has a value: most come from a delimiter at the end of each line. */
    public List<String> declared() {
        return IntStream.range(0, width)
                .filter(this::isDeclared)
                .mapToObj(names::get)
                .toList();
    }

    boolean isDeclared(int index) {
        return !headed
                || unnamed.contains(index)
                || (index < labels.size() && !labels.get(index).isEmpty());
    }

    private static void refuseWhatMayStandAbove(SourceFile file, Cells first, List<Cells> below, ReadOptions options) {
        String line = Notices.excerpt(Labels.tidy(first.text(" ")), 60);
        if (options.comment().isEmpty() && looksLikeComment(first, below)) {
            throw file.refusal(
                    first.line(),
                    "\"%s\" looks like a comment, not like names of columns. Give %s or header = true"
                            .formatted(line, file.format() == InputFormat.XLSX ? "skip" : "comment, skip"));
        } else if (looksLikeTitle(first, below)) {
            throw file.refusal(
                    first.line(),
                    "\"%s\" looks like a title, not like names of columns. Give skip = %s, header = true, or header = false"
                            .formatted(line, below.get(0).line() - 1));
        }
    }

    /** How many lines stand above the header. The first is the header unless a later one clearly is. */
    private static int titles(List<Cells> lines) {
        int size = Cells.usualSize(lines);
        int fullest = lines.get(0).filled();
        for (int i = 1; i < lines.size() - 1 && fullest < size; i++) {
            Cells line = lines.get(i);
            List<Cells> below = lines.subList(i + 1, lines.size());
            int filled = line.filled();
            if (filled > fullest
                    && line.size() == size
                    && Cells.usualSize(below) == size
                    && mayBeHeader(line, lines.get(i - 1), below)) {
                boolean apart = line.line() > lines.get(i - 1).line() + 1;
                boolean contrasts = below.get(0).hasData();
                boolean underGroups =
                        i == 1 && lines.get(0).size() == size && !lines.get(0).hasData();
                boolean muchFuller = filled >= 2 * fullest;
                boolean covers = below.stream().allMatch(row -> row.filled() <= filled + 1);
                if (covers
                        && (apart
                                ? contrasts || muchFuller
                                : contrasts ? muchFuller || underGroups : fullest == 1 && filled > 2)) {
                    return i;
                }
            }
            fullest = Math.max(fullest, filled);
        }
        return 0;
    }

    /** Years are data if the line above has names for them all, or if the next line reaches further. */
    private static boolean mayBeHeader(Cells line, Cells above, List<Cells> below) {
        int end = line.lastFilled();
        return !line.hasData()
                || (line.mayHead(below)
                        && above.lastFilled() < end
                        && below.get(0).lastFilled() <= end);
    }

    /** Whether most rows go on past the line's end: as far again, or at all if it is a detail such as "Version, 2". */
    private static boolean looksLikeTitle(Cells first, List<Cells> below) {
        long unnamed = IntStream.range(first.lastFilled() + 1, first.size())
                .filter(i -> 2 * filled(below, i).size() > below.size())
                .count();
        return unnamed >= first.filled() || (unnamed > 0 && first.hasData() && startsWithNames(below));
    }

    private static boolean startsWithNames(List<Cells> lines) {
        return lines.isEmpty() || lines.get(0).mayHead(lines.subList(1, lines.size()));
    }

    /**
     * Whether the first line has numbers or dates as the rows below do, and no word above a column of them. Years are
     * the numbers that often do name columns.
     */
    private static boolean looksLikeData(Cells first, List<Cells> below) {
        List<Integer> data = IntStream.range(0, first.size())
                .filter(i -> hasValue(first, i))
                .boxed()
                .toList();
        if (data.isEmpty() || (data.size() > 1 && data.stream().allMatch(first::hasYear))) {
            return false;
        }
        return data.stream()
                        .anyMatch(i ->
                                filled(below, i).isEmpty() || below.stream().anyMatch(row -> hasValue(row, i)))
                && IntStream.range(0, first.size())
                        .filter(i -> !first.bare(i).isEmpty() && !hasValue(first, i))
                        .noneMatch(i -> holdsData(filled(below, i), i));
    }

    private static boolean hasValue(Cells line, int column) {
        return line.hasDatum(column) || NO_NAME.matcher(line.bare(column)).matches();
    }

    /** Whether it starts as comments do, and the next line could be the header. Above numbers, "% done" is a name. */
    private static boolean looksLikeComment(Cells first, List<Cells> below) {
        String start = first.bare(0);
        boolean marked = (first.filled() == 1 && COMMENT.matcher(start).lookingAt())
                || (start.length() > 1 && !below.isEmpty() && (start.startsWith("#") || start.startsWith("//")));
        return marked && startsWithNames(below);
    }

    private static List<Cells> filled(List<Cells> rows, int column) {
        return rows.stream().filter(row -> !row.bare(column).isEmpty()).toList();
    }

    /** Whether most of the rows have a value that is no name in the column, and the first of them has. */
    private static boolean holdsData(List<Cells> rows, int column) {
        return !rows.isEmpty()
                && hasValue(rows.get(0), column)
                && 2 * rows.stream().filter(row -> hasValue(row, column)).count() > rows.size();
    }

    /** Some programs end each row with delimiters, but not the header, and some do the opposite. */
    private static int width(Cells header, List<Cells> below) {
        int size = header.size();
        int longer = below.isEmpty() ? 0 : below.get(0).size();
        // In a single row, one more comma may as well lie within a value.
        boolean habit = below.size() > 1 || header.cells().get(0).kind() == RawValue.Kind.SEMICOLON_CELL;
        if (habit
                && longer > size
                && longer <= Limits.COLUMNS
                && below.stream().allMatch(row -> row.size() == longer && row.nextFilled(size) < 0)) {
            return longer;
        }
        int usual = Cells.usualSize(below);
        return usual > 0 && usual < size && header.nextFilled(usual) < 0 ? usual : size;
    }

    /** Whether the first row has only words, and these only in columns that otherwise have none. */
    private static boolean startsWithUnits(List<Cells> rows) {
        if (rows.size() < 3 || rows.get(0).size() < 2 || rows.get(0).hasData()) {
            return false;
        }
        List<Cells> rest = rows.subList(1, rows.size());
        return IntStream.range(0, rows.get(0).size())
                .allMatch(i -> rows.get(0).bare(i).isEmpty() || rest.stream().allMatch(row -> row.hasDatum(i)));
    }

    private static List<String> names(SourceFile file, List<String> labels, int width, Notices notices) {
        Set<String> written = labels.stream().map(Labels::key).collect(Collectors.toSet());
        var taken = new HashSet<String>();
        var names = new ArrayList<String>();
        for (int i = 0; i < width; i++) {
            String label = i < labels.size() ? labels.get(i) : "";
            String stem = label.isEmpty() ? "column" + (i + 1) : label;
            String name = stem;
            for (int n = 2;
                    (!name.equals(label) && written.contains(Labels.key(name))) || !taken.add(Labels.key(name));
                    n++) {
                name = stem + "_" + n;
            }
            if (!label.isEmpty() && !name.equals(label)) {
                notices.add(
                        "names",
                        "%s has several columns named %s; one was read as %s".formatted(file.path(), label, name));
            }
            names.add(name);
        }
        return names;
    }
}
