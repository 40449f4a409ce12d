package dev.growler.executor.input.rows;

import static java.util.Objects.requireNonNullElse;

import dev.growler.executor.input.file.Format;
import dev.growler.executor.input.file.Options;
import dev.growler.executor.input.file.SourceFile;
import dev.growler.executor.input.file.Text;
import dev.growler.executor.input.value.Cells;
import dev.growler.executor.input.value.Limits;
import dev.growler.executor.input.value.Notices;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of delimited text. */
public record CsvFile(CsvLines lines, Layout layout, Options options) implements RowFile {
    private static final Pattern DECLARED_DELIMITER = Pattern.compile("\"?sep=([^\"])\"?", Pattern.CASE_INSENSITIVE);

    /** A way to split the file, and its first lines that are not blank. */
    private record Trial(CsvLines lines, List<Cells> head, boolean failed) {
        static Trial of(CsvLines lines) throws IOException {
            var head = new ArrayList<Cells>();
            long[] chars = {0};
            try {
                lines.read(line -> {
                    if (!line.isBlank()) {
                        head.add(line);
                        chars[0] += line.text(" ").length();
                    }
                    return head.size() < Layout.LINES && (head.size() < 3 || chars[0] < Limits.ROW_CHARS / 16);
                });
                return new Trial(lines, head, false);
            } catch (CsvLines.Unsplittable e) {
                return new Trial(lines, head, true);
            }
        }

        /** How many lines it splits alike. Commas that only data has may be decimal ones, or lie within a text. */
        long agreement() {
            int size = Cells.usualSize(
                    head.stream().filter(line -> line.size() > 1).toList());
            List<Cells> alike =
                    head.stream().filter(line -> line.size() == size).toList();
            boolean named = !alike.isEmpty()
                    && (alike.get(0).equals(head.get(0)) || !alike.get(0).hasData());
            return named && (alike.get(0).equals(head.get(0)) || 2 * alike.size() > head.size() || size > 2)
                    ? alike.size()
                    : 0;
        }

        boolean isBetterThan(Trial other) {
            return agreement() != other.agreement()
                    ? agreement() > other.agreement()
                    : agreement() > 0 && Cells.usualSize(head) >= Cells.usualSize(other.head);
        }
    }

    /** Unless it is to look at the whole file, it goes by the start. */
    public static CsvFile of(Text text, Options options, boolean whole, Notices notices) throws IOException {
        SourceFile file = text.file();
        Trial trial = split(text, options);
        CsvLines lines = trial.lines();
        String delimiter = lines.delimiter();
        if (!trial.head().isEmpty() && trial.head().get(0).text("").indexOf('\0') >= 0) {
            throw file.refusal("it is not text in a known encoding. Give format, or an encoding such as 'utf-16le'");
        }
        if (delimiter.equals("\t") && (trial.failed() || (whole && !splits(lines)))) {
            notices.add(
                    "quotes",
                    "The quotes in %s do not enclose values, so they were kept as text".formatted(file.path()));
            lines = new CsvLines(text, lines.skip(), delimiter, false, false);
            trial = Trial.of(lines);
        }
        if (trial.failed()) {
            read(lines, line -> true);
        }

        Layout layout = Layout.of(file, trial.head(), options, notices);
        boolean padded = trial.head().stream()
                .filter(line -> line.line() >= layout.start())
                .limit(2)
                .allMatch(CsvFile::isPadded);
        return new CsvFile(new CsvLines(text, lines.skip(), delimiter, lines.quoted(), padded), layout, options);
    }

    private static Trial split(Text text, Options options) throws IOException {
        Matcher declared;
        try (BufferedReader reader = text.openLines()) {
            declared = DECLARED_DELIMITER.matcher(requireNonNullElse(reader.readLine(), ""));
        }
        long skip = options.skip().orElse(declared.matches() ? 1L : 0L);
        Optional<String> given =
                options.delimiter().or(() -> declared.matches() ? Optional.of(declared.group(1)) : Optional.empty());
        String expected = given.orElse(text.file().format() == Format.TSV ? "\t" : ",");
        Trial best = Trial.of(new CsvLines(text, skip, expected, true, false));
        boolean settled = !best.failed()
                && expected.equals("\t")
                && best.agreement() == best.head().size();
        for (String delimiter : given.isPresent() || settled ? List.<String>of() : List.of(",", "|", ";", "\t")) {
            if (!delimiter.equals(expected) && (best.failed() || mentions(best.head(), delimiter))) {
                Trial trial = Trial.of(new CsvLines(text, skip, delimiter, true, false));
                best = trial.isBetterThan(best) ? trial : best;
            }
        }
        return best;
    }

    private static boolean mentions(List<Cells> lines, String delimiter) {
        return lines.stream()
                .flatMap(line -> line.cells().stream())
                .anyMatch(cell -> cell.text().contains(delimiter));
    }

    private static boolean splits(CsvLines lines) throws IOException {
        try {
            return lines.read(line -> true);
        } catch (CsvLines.Unsplittable e) {
            return false;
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
    public List<String> declared() {
        return layout.declared();
    }

    @Override
    public void read(Predicate<Row> visitor) throws IOException {
        var rows = new TableRows(layout, options, lines.delimiter(), visitor);
        if (read(lines, rows::add)) {
            rows.finish();
        }
    }

    private static boolean read(CsvLines lines, Predicate<Cells> visitor) throws IOException {
        try {
            return lines.read(visitor);
        } catch (CsvLines.Unsplittable e) {
            throw lines.text().file().refusal(e.line(), String.valueOf(e.getMessage()));
        }
    }
}
