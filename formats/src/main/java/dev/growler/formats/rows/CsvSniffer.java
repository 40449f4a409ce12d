package dev.growler.formats.rows;

import static dev.growler.formats.rows.CsvDialect.BACKSLASH;
import static dev.growler.formats.rows.CsvDialect.QUOTE;
import static java.util.Objects.requireNonNullElse;

import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.Text;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Notices;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the delimiter, the comments and the quoting of a file, as far as the options leave them open.
 *
 * @param whole whether to judge the quoting by the whole file, and not only by its start
 */
record CsvSniffer(Text text, ReadOptions options, boolean whole, Notices notices) {
    private static final Pattern DECLARED_DELIMITER = Pattern.compile("\"?sep=([^\"])\"?", Pattern.CASE_INSENSITIVE);
    private static final List<String> DELIMITERS = List.of(",", "|", ";", "\t");
    private static final String HASH = "#";

    CsvSample sniff() throws IOException {
        String comment = options.comment().orElse("");
        if (whole && mayBeTabbed() && Backslashes.hasEndMark(text)) {
            var dialect = new CsvDialect("\t", "", BACKSLASH, comment, false, false);
            return sample(new CsvLines(text, options.skip().orElse(0L), dialect));
        }
        CsvSample sample = delimited(comment);
        if (options.comment().isEmpty()
                && options.skip().isEmpty()
                && options.allowsDelimiter(HASH)
                && !sample.lines().delimiter().contains(HASH)
                && firstFilledLine().startsWith(HASH)) {
            sample = commented(sample);
        }
        return quoted(sample);
    }

    /** Whether the options and the first line allow PostgreSQL's text format, in which one column needs no tab. */
    private boolean mayBeTabbed() throws IOException {
        return options.quote().isEmpty()
                && options.escape().isEmpty()
                && options.delimiter().orElse("\t").equals("\t")
                && (text.file().format() == InputFormat.TSV || firstFilledLine().contains("\t") || startsWithOneCell());
    }

    private boolean startsWithOneCell() throws IOException {
        return DELIMITERS.stream().noneMatch(firstFilledLine()::contains);
    }

    private CsvSample delimited(String comment) throws IOException {
        Matcher first;
        try (BufferedReader reader = text.openLines()) {
            first = DECLARED_DELIMITER.matcher(requireNonNullElse(reader.readLine(), ""));
        }
        long skip = options.skip().orElse(first.matches() ? 1L : 0L);
        Optional<String> given = options.delimiter()
                .or(() -> first.matches()
                        ? Optional.of(first.group(1)).filter(options::allowsDelimiter)
                        : Optional.empty());
        String expected = given.orElse(text.file().format() == InputFormat.TSV ? "\t" : ",");
        CsvSample best = split(skip, expected, comment);
        // Quotes that are only text can spoil the split of a file that plainly has tabs.
        boolean settled = expected.equals("\t")
                && (firstFilledLine().contains("\t")
                        || (startsWithOneCell() && !firstFilledLine().startsWith(HASH))
                        || (!best.failed() && best.agreement() == best.head().size()));
        for (String delimiter : given.isPresent() || settled ? List.<String>of() : DELIMITERS) {
            if (!delimiter.equals(expected)
                    && options.allowsDelimiter(delimiter)
                    && (best.failed() || best.mentions(delimiter))) {
                CsvSample sample = split(skip, delimiter, comment);
                best = sample.isBetterThan(best) ? sample : best;
            }
        }
        return best;
    }

    /** Splits with doubled quotes or, if only that succeeds, with backslashes before them. */
    private CsvSample split(long skip, String delimiter, String comment) throws IOException {
        String quote = options.quote().orElse(QUOTE);
        String escape = options.escape().filter(given -> !given.equals(quote)).orElse("");
        var lines = new CsvLines(text, skip, new CsvDialect(delimiter, quote, escape, comment, false, false));
        CsvSample doubled = sample(lines);
        if (!doubled.failed() || !mayHaveBackslashes(lines)) {
            return doubled;
        }
        CsvSample escaped = sample(withQuoting(lines, quote, BACKSLASH));
        return escaped.failed() ? doubled : escaped;
    }

    /** For a file that starts with #. Lines that do so are comments if none of them could be a line of the table. */
    private CsvSample commented(CsvSample plain) throws IOException {
        CsvSample rest = delimited(HASH);
        String first = firstFilledLine();
        if (rest.head().isEmpty()) {
            return plain;
        }
        Pattern delimiter = Pattern.compile(rest.lines().delimiter(), Pattern.LITERAL);
        int width = rest.head().get(0).size();
        Predicate<String> mayBeRow = line -> line.startsWith(HASH)
                && (delimiter.split(line, -1).length == width
                        || (line.contains(QUOTE) && delimiter.split(line, -1).length > width));
        // Below the table's first line, a row with a cell too many is doubtful too, unless it starts as prose does.
        var inTable = new AtomicBoolean();
        OptionalLong doubtful = text.find(mayBeRow.or(line -> {
            inTable.compareAndSet(false, !line.isBlank() && !line.startsWith(HASH));
            return inTable.get()
                    && line.startsWith(HASH)
                    && !line.startsWith(HASH + " ")
                    && delimiter.split(line, -1).length > width;
        }));
        boolean startsTable = !plain.head().isEmpty()
                && (mayBeRow.test(first)
                        || (plain.agreement() == plain.head().size()
                                && plain.head().get(0).filled() > 1))
                && !(isHeaded() && rest.startsWithHeader())
                && (!first.startsWith(HASH + " ") || rest.head().get(0).hasData());
        if (startsTable) {
            return plain;
        } else if (doubtful.isPresent()) {
            throw text.file()
                    .refusal(
                            doubtful.getAsLong(),
                            "it starts with #, and may be a comment or a line of the table."
                                    + " Give comment = '#' to skip all such lines, or comment = '' to read them");
        }
        notice("comments", "Skipped the lines of %s that start with #. Give comment = '' if they are no comments");
        return rest;
    }

    private CsvSample quoted(CsvSample sample) throws IOException {
        CsvLines lines = sample.lines();
        boolean openTabs = lines.delimiter().equals("\t")
                && options.quote().isEmpty()
                && options.escape().isEmpty();
        var backslashes = new Backslashes(sample, options, notices);
        if (openTabs && whole && backslashes.showTextFormat()) {
            notice(
                    "escapes",
                    "%s was read in PostgreSQL's text format, with \\N for NULL. Give escape = '' if backslashes are text");
            return sample(withQuoting(lines, "", BACKSLASH));
        }
        if (whole && !sample.failed() && lines.dialect().escape().isEmpty() && needsBackslashes(sample)) {
            lines = withQuoting(lines, lines.dialect().quote(), BACKSLASH);
        }
        if (openTabs && (sample.failed() || (whole && !splits(lines, line -> true)))) {
            notice("quotes", "The quotes in %s do not enclose values, so they were kept as text");
            return sample(withQuoting(lines, "", ""));
        }
        if (options.escape().isEmpty() && !lines.dialect().escape().isEmpty()) {
            notice("escapes", "%s was read with escape = '\\', because it has backslashes before its quotes");
        }
        if (whole && !sample.failed() && lines.dialect().escape().isEmpty() && mayHaveBackslashes(lines)) {
            backslashes.reviewQuotedCells();
        }
        return lines.equals(sample.lines()) ? sample : sample(lines);
    }

    /** Whether backslashes before quotes make a better table of the file than doubled quotes do. */
    private boolean needsBackslashes(CsvSample sample) throws IOException {
        CsvLines doubled = sample.lines();
        String quote = doubled.dialect().quote();
        if (!mayHaveBackslashes(doubled)
                || text.find(line -> line.contains(BACKSLASH + quote)).isEmpty()) {
            return false;
        }
        CsvLines escaped = withQuoting(doubled, quote, BACKSLASH);
        return splits(doubled, line -> true)
                ? !isEven(sample) && isEven(sample(escaped))
                : splits(escaped, line -> true);
    }

    private boolean mayHaveBackslashes(CsvLines lines) {
        return options.escape().isEmpty()
                && !lines.dialect().quote().isEmpty()
                && options.allowsDelimiter(BACKSLASH)
                && !lines.delimiter().contains(BACKSLASH);
    }

    /** Whether all lines of the file have the usual number of cells. */
    private static boolean isEven(CsvSample sample) throws IOException {
        int size = Cells.usualSize(sample.head());
        return splits(sample.lines(), line -> line.size() == size || line.isBlank());
    }

    static boolean splits(CsvLines lines, Predicate<Cells> test) throws IOException {
        try {
            return lines.read(test);
        } catch (CsvLines.Unsplittable e) {
            return false;
        }
    }

    private String firstFilledLine() throws IOException {
        try (BufferedReader reader = text.openLines()) {
            String line = reader.readLine();
            while (line != null && Labels.strip(line).isEmpty()) {
                line = reader.readLine();
            }
            return requireNonNullElse(line, "");
        }
    }

    private static CsvLines withQuoting(CsvLines lines, String quote, String escape) {
        return lines.with(lines.dialect().withQuoting(quote, escape));
    }

    private CsvSample sample(CsvLines lines) throws IOException {
        return CsvSample.of(lines, isHeaded());
    }

    private boolean isHeaded() {
        return options.header().orElse(true);
    }

    /** The file's path takes the place of %s. */
    private void notice(String topic, String sentence) {
        notices.add(topic, sentence.replace("%s", text.file().path().toString()));
    }
}
