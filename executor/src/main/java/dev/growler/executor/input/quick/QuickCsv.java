package dev.growler.executor.input.quick;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
import dev.growler.executor.input.file.Compression;
import dev.growler.executor.input.file.Options;
import dev.growler.executor.input.file.SourceFile;
import dev.growler.executor.input.rows.CsvFile;
import dev.growler.executor.input.rows.CsvLines;
import dev.growler.executor.input.rows.Layout;
import dev.growler.executor.input.rows.Totals;
import dev.growler.executor.input.types.Shape;
import dev.growler.executor.input.value.Labels;
import dev.growler.planner.load.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has DuckDB read clean CSV files itself. Each value passes a check that it is spelled plainly, or the query fails. */
public final class QuickCsv {
    /** Each run of files with one layout is a scan of its own. */
    private static final int MOST_RUNS = 16;

    /** All that a scan has to know of a file. */
    private record Dialect(String delimiter, List<String> keys, boolean headed, Compression compression) {
        static Dialect of(CsvFile file) {
            return new Dialect(
                    file.lines().delimiter(),
                    file.layout().names().stream().map(Labels::key).toList(),
                    file.layout().headed(),
                    file.file().compression());
        }
    }

    private QuickCsv() {}

    /** Empty if the files or the types are not for it. */
    public static Optional<Sql> query(List<CsvFile> files, Shape.Struct columns, Options options) {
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
        List<Optional<Sql>> scans = runs.stream()
                .limit(MOST_RUNS)
                .map(run -> scan(run, columns, options))
                .toList();
        return runs.size() > MOST_RUNS || scans.contains(Optional.empty())
                ? Optional.empty()
                : Optional.of(Sql.join(
                        " UNION ALL ", scans.stream().map(Optional::orElseThrow).toList()));
    }

    private static boolean isClean(CsvFile file) {
        CsvLines lines = file.lines();
        Layout layout = file.layout();
        return lines.text().charset().equals(UTF_8)
                && lines.quoted()
                && !lines.padded()
                && lines.delimiter().matches("[,;|\t]")
                && layout.start() == 1
                && layout.unitsLine() == 0
                && layout.width() > 0
                && layout.labels().size() == layout.width()
                && layout.declared().size() == layout.width();
    }

    private static Optional<Sql> scan(List<CsvFile> files, Shape.Struct columns, Options options) {
        Dialect dialect = Dialect.of(files.get(0));
        var cast = new ArrayList<>(List.of(Sql.of("*")));
        var checked = new ArrayList<Sql>();
        for (Shape.Field column : columns.fields()) {
            int index = dialect.keys().indexOf(Labels.key(column.name()));
            Optional<Sql> value =
                    Optional.of(Sql.of("CAST(NULL AS ?)", column.shape().duckType()));
            if (index >= 0) {
                Sql name = Sql.name("v" + index);
                cast.add(Sql.of("CAST(? AS ?) AS ?", cell(index), column.shape().duckType(), name));
                value = new PlainCell(cell(index), Sql.of("cells.?", name))
                        .checked(column.shape(), files.get(0).lines().kind());
            }
            if (value.isEmpty()) {
                return value;
            }
            checked.add(Sql.of("? AS ?", value.get(), Sql.name(column.name())));
        }
        return Optional.of(Sql.of(
                "SELECT ?, cells.file AS ?, CAST(NULL AS BIGINT) AS ?, ? AS ? FROM (SELECT ? FROM (?) AS cells WHERE ?) AS cells",
                Sql.list(checked),
                Input.FILE,
                Input.LINE,
                Input.NO_PROBLEM,
                Input.PROBLEM,
                Sql.list(cast),
                cells(files, dialect, options.nullCells()),
                isData(files)));
    }

    /** DuckDB forgives one field too many if that is NULL, so it gets a NULL text that no bare cell can have. */
    private static Sql cells(List<CsvFile> files, Dialect dialect, List<String> nulls) {
        List<Integer> positions =
                IntStream.range(0, dialect.keys().size()).boxed().toList();
        return Sql.of(
                "SELECT ?, filename AS file FROM read_csv(?, columns = {?}, auto_detect = false, header = ?, delim = ?,"
                        + " quote = '\"', escape = '\"', nullstr = chr(10), allow_quoted_nulls = false,"
                        + " compression = ?, hive_partitioning = false) AS cells",
                Sql.list(positions, i -> Sql.of("? AS ?", withoutNulls(cell(i), nulls), Sql.name("c" + i))),
                SourceFile.list(files.stream().map(file -> file.file().path()).toList()),
                Sql.list(positions, i -> Sql.of("?: 'VARCHAR'", Sql.name("c" + i))),
                Sql.bool(dialect.headed()),
                Sql.string(dialect.delimiter()),
                dialect.compression().option());
    }

    private static Sql withoutNulls(Sql cell, List<String> nulls) {
        return nulls.isEmpty()
                ? cell
                : Sql.of("CASE WHEN ? IN (?) THEN NULL ELSE ? END", cell, Sql.list(nulls, Sql::string), cell);
    }

    /** Fails on a row whose first value is blank, or may be the start of totals or of another header. */
    private static Sql isData(List<CsvFile> files) {
        Sql first = Sql.of(
                "coalesce(?)",
                Sql.list(IntStream.range(0, files.get(0).layout().width())
                        .mapToObj(QuickCsv::cell)
                        .toList()));
        List<String> labels = files.stream()
                .map(file -> file.layout().labels().get(0))
                .distinct()
                .toList();
        String space = "[\\x00-\\x20\\pZ\\x{feff}]*";
        String suspect = labels.stream()
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?:(?i:" + Totals.LABEL + ")|", ")?"));
        boolean numbersAreData = labels.stream().allMatch(label -> label.isEmpty() || label.charAt(0) > '9');
        return Sql.of(
                "CASE WHEN ? AND ? BETWEEN '-' AND ':' THEN true WHEN NOT ? THEN true ELSE ? END",
                Sql.bool(numbersAreData),
                cell(0),
                PlainSpelling.matches(first, space + suspect + space),
                PlainSpelling.doubt());
    }

    private static Sql cell(int index) {
        return Sql.of("cells.?", Sql.name("c" + index));
    }
}
