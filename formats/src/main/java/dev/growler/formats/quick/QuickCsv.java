package dev.growler.formats.quick;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.types.DuckTypes;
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
import java.io.IOException;
import java.io.InputStream;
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

    /**
     * What cells may hold beyond what DuckDB's reader converts as we do. Their columns are read as text and then cast.
     *
     * @param longFloats whether floating-point columns may hold any text, which the query checks
     * @param quotedBlanks whether columns of other types than text may hold {@code ""}, which is NULL there
     */
    private record Leniency(boolean longFloats, boolean quotedBlanks) {
        /** Those that can make a difference, the quickest first. */
        static Stream<Leniency> toTry(InferredType.Struct columns, boolean quotedNulls) {
            boolean floats = columns.fields().stream().anyMatch(column -> isFloating(column.shape()));
            return Stream.of(
                            new Leniency(false, false),
                            new Leniency(true, false),
                            new Leniency(false, true),
                            new Leniency(true, true))
                    .filter(leniency ->
                            (floats || !leniency.longFloats()) && !(quotedNulls && leniency.quotedBlanks()));
        }

        boolean takesAnyText(InferredType shape) {
            return longFloats && isFloating(shape);
        }

        boolean casts(InferredType shape) {
            return takesAnyText(shape)
                    || (quotedBlanks
                            && shape instanceof InferredType.Leaf leaf
                            && leaf.type().typeId() != Type.TypeID.STRING);
        }

        Sql convert(Sql cell, InferredType shape) {
            if (!casts(shape)) {
                return cell;
            }
            Sql text = quotedBlanks ? Sql.of("nullif(?, '')", cell) : cell;
            return takesAnyText(shape)
                    ? LongFloats.convert(text, (InferredType.Leaf) shape)
                    : Sql.of("CAST(? AS ?)", text, shape.duckType());
        }
    }

    private QuickCsv() {}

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
            Optional<Sql> scan = Leniency.toTry(columns, Dialect.of(run.get(0)).hasQuotedNulls(options))
                    .filter(leniency -> arePlain(run, columns, options, leniency, checkCancelled))
                    .findFirst()
                    .map(leniency -> scan(run, columns, options, leniency));
            if (scan.isEmpty()) {
                return scan;
            }
            scans.add(scan.get());
        }
        return Optional.of(Sql.join(" UNION ALL ", scans));
    }

    private static boolean arePlain(
            List<CsvFile> files,
            InferredType.Struct columns,
            ReadOptions options,
            Leniency leniency,
            Runnable checkCancelled) {
        Dialect dialect = Dialect.of(files.get(0));
        char delimiter = dialect.delimiter().charAt(0);
        var plain = new PlainCells(
                delimiter,
                options.nullCells(),
                dialect.hasQuotedNulls(options),
                dialect.quotesAll(),
                PlainCells.signsOfEscapes(delimiter, dialect.headed(), options));
        var cells = new ArrayList<RunAutomaton>();
        for (InferredType shape : dialect.shapesIn(columns)) {
            Optional<RunAutomaton> cell = plain.of(shape, files.get(0).lines().kind(), leniency.quotedBlanks());
            if (cell.isEmpty()) {
                return false;
            }
            cells.add(leniency.takesAnyText(shape) ? plain.text() : cell.get());
        }
        var lines = new PlainLines(cells, delimiter);
        return files.stream().map(CsvFile::file).allMatch(file -> {
            try (InputStream bytes = file.open()) {
                return lines.fill(bytes, dialect.headed(), checkCancelled);
            } catch (IOException e) {
                throw file.failure(e);
            }
        });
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

    private static Sql scan(List<CsvFile> files, InferredType.Struct columns, ReadOptions options, Leniency leniency) {
        Dialect dialect = Dialect.of(files.get(0));
        List<Sql> types = dialect.shapesIn(columns).stream()
                .map(shape -> leniency.casts(shape) ? Sql.of("VARCHAR") : shape.duckType())
                .toList();
        Sql values = Sql.list(columns.fields(), column -> {
            int index = dialect.keys().indexOf(Labels.key(column.name()));
            Sql value = index < 0
                    ? Sql.of("CAST(NULL AS ?)", column.shape().duckType())
                    : leniency.convert(cell(index), column.shape());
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
                isData(files, !types.get(0).text().equals("VARCHAR")));
    }

    private static boolean isFloating(InferredType shape) {
        return shape instanceof InferredType.Leaf leaf && DuckTypes.isFloating(leaf.type());
    }

    /** Fails on a row whose first value is blank, or may be the start of totals or of another header. */
    private static Sql isData(List<CsvFile> files, boolean startsTyped) {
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
                "CASE WHEN ? AND ? THEN true WHEN NOT ? THEN true ELSE ? END",
                Sql.bool(numbersAreData),
                startsTyped ? Sql.of("? IS NOT NULL", cell(0)) : Sql.of("? BETWEEN '-' AND ':'", cell(0)),
                PlainSpelling.matches(first, space + suspect + space),
                PlainSpelling.doubt());
    }

    private static Sql cell(int index) {
        return Sql.of("cells.?", Sql.name("c" + index));
    }
}
