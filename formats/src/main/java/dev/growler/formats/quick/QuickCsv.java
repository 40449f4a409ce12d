package dev.growler.formats.quick;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
import dev.growler.formats.file.Compression;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.CsvFile;
import dev.growler.formats.rows.CsvLines;
import dev.growler.formats.rows.HeaderLayout;
import dev.growler.formats.rows.Totals;
import dev.growler.formats.source.Input;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.value.Labels;
import dk.brics.automaton.RunAutomaton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;

/** Has DuckDB read clean CSV files itself. It is asked only once every cell has been seen to be spelled plainly. */
public final class QuickCsv {
    /** Each run of files with one layout is a scan of its own. */
    private static final int MOST_RUNS = 16;

    /** The table of {@link PlainLines} takes some kilobytes for each. */
    private static final int MOST_COLUMNS = 2000;

    /** All that a scan has to know of a file. */
    private record Dialect(
            String delimiter, List<String> keys, boolean headed, boolean quotesAll, Compression compression) {
        static Dialect of(CsvFile file) {
            return new Dialect(
                    file.lines().delimiter(),
                    file.layout().names().stream().map(Labels::key).toList(),
                    file.layout().headed(),
                    file.lines().dialect().quotesAll(),
                    file.file().compression());
        }

        /** Whether a cell in quotes can be NULL. */
        boolean hasQuotedNulls(ReadOptions options) {
            return quotesAll || options.nulls().isPresent();
        }

        /** The shape of each of its columns. */
        List<InferredType> shapesIn(InferredType.Struct columns) {
            Map<String, InferredType> shapes = columns.fields().stream()
                    .collect(Collectors.toMap(column -> Labels.key(column.name()), InferredType.Field::shape));
            return keys.stream()
                    .map(key -> shapes.getOrDefault(key, new InferredType.Nothing()))
                    .toList();
        }
    }

    private final InferredType.Struct columns;
    private final ReadOptions options;
    private final List<CsvFile> files;
    private final Dialect dialect;
    private final boolean lenient;

    /**
     * @param files a run with one dialect
     * @param lenient whether typed cells may hold thousands separators or be {@code ""}. DuckDB's reader takes
     *     neither, so they are then read as text and cast, which is slower
     */
    private QuickCsv(List<CsvFile> files, InferredType.Struct columns, ReadOptions options, boolean lenient) {
        this.files = files;
        this.columns = columns;
        this.options = options;
        this.lenient = lenient;
        this.dialect = Dialect.of(files.get(0));
    }

    /** Empty if the files or the types are not for it. */
    public static Optional<Sql> query(
            List<CsvFile> files, InferredType.Struct columns, ReadOptions options, Runnable checkCancelled) {
        if (!files.stream().allMatch(QuickCsv::isClean)) {
            return Optional.empty();
        }
        var runs = new ArrayList<List<CsvFile>>();
        for (int i = 0; i < files.size(); i++) {
            if (i == 0 || !Dialect.of(files.get(i)).equals(Dialect.of(files.get(i - 1)))) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(files.get(i));
        }
        if (runs.size() > MOST_RUNS) {
            return Optional.empty();
        }
        var scans = new ArrayList<Sql>();
        for (List<CsvFile> run : runs) {
            Optional<Sql> scan = Stream.of(false, true)
                    .map(lenient -> new QuickCsv(run, columns, options, lenient))
                    .filter(csv -> csv.arePlain(checkCancelled))
                    .findFirst()
                    .map(QuickCsv::scan);
            if (scan.isEmpty()) {
                return scan;
            }
            scans.add(scan.get());
        }
        return Optional.of(Sql.join(" UNION ALL ", scans));
    }

    private boolean arePlain(Runnable checkCancelled) {
        var plain = new PlainCells(
                delimiter(),
                options.nullCells(),
                dialect.hasQuotedNulls(options),
                dialect.quotesAll(),
                lenient,
                PlainCells.signsOfEscapes(delimiter(), dialect.headed(), options));
        var cells = new ArrayList<RunAutomaton>();
        for (InferredType shape : dialect.shapesIn(columns)) {
            if (shape instanceof InferredType.Nothing) {
                cells.add(plain.nulls());
            } else if (shape instanceof InferredType.Leaf leaf && leaf.type().typeId() == Type.TypeID.STRING) {
                cells.add(plain.text());
            } else {
                Optional<PlainSpelling> spelling = spelling(shape);
                if (spelling.isEmpty()) {
                    return false;
                }
                cells.add(plain.of(spelling.get()));
            }
        }
        return new PlainLines(cells, delimiter())
                .fill(files.stream().map(CsvFile::file).toList(), dialect.headed(), checkCancelled);
    }

    /** Empty for text, and for the types that have no plain spelling. */
    private Optional<PlainSpelling> spelling(InferredType shape) {
        if (!(shape instanceof InferredType.Leaf leaf)) {
            return Optional.empty();
        }
        return switch (leaf.type().typeId()) {
            case BOOLEAN -> Optional.of(new PlainSpelling.Matching("true|True|TRUE|false|False|FALSE"));
            case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL ->
                Optional.of(PlainNumbers.ofCells(leaf, files.get(0).lines().kind(), delimiter(), lenient));
            default -> PlainSpelling.ofQuoted(leaf, options);
        };
    }

    /** The spelling of a column that is read as text and then cast. */
    private Optional<PlainSpelling> castFrom(InferredType shape) {
        return spelling(shape).filter(spelling -> lenient || !spelling.isStandard());
    }

    private Sql convert(Sql cell, InferredType shape) {
        Sql text = lenient ? Sql.of("nullif(?, '')", cell) : cell;
        return castFrom(shape)
                .map(spelling -> Sql.of("CAST(? AS ?)", spelling.standardise(text), shape.duckType()))
                .orElse(cell);
    }

    private char delimiter() {
        return dialect.delimiter().charAt(0);
    }

    private static boolean isClean(CsvFile file) {
        CsvLines lines = file.lines();
        HeaderLayout layout = file.layout();
        return lines.text().charset().equals(UTF_8)
                && lines.dialect().isStandard()
                && lines.delimiter().matches("[,;|\t]")
                && layout.start() == 1
                && layout.unitsLine() == 0
                && layout.width() > 0
                && layout.width() <= MOST_COLUMNS
                && layout.labels().size() == layout.width()
                && layout.declared().size() == layout.width();
    }

    private Sql scan() {
        List<Sql> types = dialect.shapesIn(columns).stream()
                .map(shape -> castFrom(shape).isPresent() ? Sql.of("VARCHAR") : shape.duckType())
                .toList();
        Sql values = Sql.list(columns.fields(), column -> {
            int index = dialect.keys().indexOf(Labels.key(column.name()));
            Sql value = index < 0
                    ? Sql.of("CAST(NULL AS ?)", column.shape().duckType())
                    : convert(cell(index), column.shape());
            return Sql.of("? AS ?", value, Sql.name(column.name()));
        });
        return Sql.of(
                "SELECT ?, cells.filename AS ?, CAST(NULL AS BIGINT) AS ?, ? AS ? FROM read_csv(?, columns = {?}, auto_detect = false,"
                        + " header = ?, delim = ?, quote = '\"', escape = '\"', nullstr = [?], allow_quoted_nulls = ?, compression = ?, hive_partitioning = false) AS cells WHERE ?",
                values,
                Input.FILE,
                Input.LINE,
                Input.NO_PROBLEM,
                Input.PROBLEM,
                SourceFile.list(files.stream().map(file -> file.file().path()).toList()),
                Sql.list(IntStream.range(0, types.size())
                        .mapToObj(i -> Sql.of(
                                "?: ?",
                                Sql.name("c" + i),
                                Sql.string(types.get(i).text())))
                        .toList()),
                Sql.bool(dialect.headed()),
                Sql.string(dialect.delimiter()),
                Sql.list(options.nullCells(), Sql::string),
                Sql.bool(dialect.hasQuotedNulls(options)),
                dialect.compression().option(),
                isData(!types.get(0).text().equals("VARCHAR")));
    }

    /** Fails on a row whose first value is blank, or may be the start of totals or of another header. */
    private Sql isData(boolean startsTyped) {
        Sql first = Sql.of(
                "coalesce(?)",
                Sql.list(IntStream.range(0, files.get(0).layout().width())
                        .mapToObj(i -> Sql.of("nullif(CAST(? AS VARCHAR), '')", cell(i)))
                        .toList()));
        List<String> labels = files.stream()
                .map(file -> file.layout().labels().stream()
                        .filter(label -> !label.isEmpty())
                        .findFirst()
                        .orElse(""))
                .distinct()
                .toList();
        String space = "[\\x00-\\x20\\pZ\\x{feff}]*";
        String suspect = labels.stream()
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?:(?i:" + Totals.LABEL + ")|", ")?"));
        boolean numbersAreData = labels.stream().allMatch(label -> label.isEmpty() || label.charAt(0) > '9');
        return Sql.of(
                "CASE WHEN ? AND ? THEN true WHEN NOT regexp_full_match(?, ?) THEN true ELSE error('The file needs a careful reading') END",
                Sql.bool(numbersAreData),
                startsTyped ? Sql.of("? IS NOT NULL", cell(0)) : Sql.of("? BETWEEN '-' AND ':'", cell(0)),
                first,
                Sql.string(space + suspect + space));
    }

    private static Sql cell(int index) {
        return Sql.of("cells.?", Sql.name("c" + index));
    }
}
