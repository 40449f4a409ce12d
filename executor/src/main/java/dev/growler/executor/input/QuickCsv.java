package dev.growler.executor.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
import dev.growler.planner.load.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Has DuckDB read clean CSV files itself. Each value passes a check that it is spelled plainly, or the query fails. */
final class QuickCsv {
    /** Each run of files with one layout is a scan of its own. */
    private static final int MOST_RUNS = 16;

    private static final Sql FILE = Sql.of("file");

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
    static Optional<Sql> query(List<CsvFile> files, Shape.Struct columns, Options options) {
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
        List<Optional<Sql>> scans = runs.stream().limit(MOST_RUNS).map(run -> scan(run, columns, options)).toList();
        return runs.size() > MOST_RUNS || scans.contains(Optional.empty())
                ? Optional.empty()
                : Optional.of(Sql.join(" UNION ALL ", scans.stream().map(Optional::orElseThrow).toList()));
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
        var cast = new ArrayList<Sql>(List.of(Sql.of("*")));
        var checked = new ArrayList<Sql>();
        for (Shape.Field column : columns.fields()) {
            int index = dialect.keys().indexOf(Labels.key(column.name()));
            Sql value = Sql.name("v" + index);
            Optional<Sql> plain = index < 0 ? Optional.of(Sql.TRUE) : isPlain(cell(index), value, column.shape(), files.get(0).lines().kind());
            if (plain.isEmpty()) {
                return Optional.empty();
            } else if (index < 0) {
                checked.add(Sql.of("CAST(NULL AS ?) AS ?", column.shape().duckType(), Sql.name(column.name())));
            } else {
                cast.add(Sql.of("CAST(? AS ?) AS ?", cell(index), column.shape().duckType(), value));
                checked.add(Sql.of(
                        "CASE WHEN ? IS NULL OR ? THEN ? ELSE ? END AS ?", cell(index), plain.get(), value, PlainSpelling.doubt(), Sql.name(column.name())));
            }
        }
        return Optional.of(Sql.of(
                "SELECT ?, ? AS ?, CAST(NULL AS BIGINT) AS ?, ? AS ? FROM (SELECT ? FROM (?) WHERE ?)",
                Sql.list(checked), FILE, Input.FILE, Input.LINE, Input.NO_PROBLEM, Input.PROBLEM,
                Sql.list(cast), cells(files, dialect, options), isData(files)));
    }

    /** DuckDB forgives one field too many if that is NULL, so it gets a NULL text that no bare cell can have. */
    private static Sql cells(List<CsvFile> files, Dialect dialect, Options options) {
        List<Sql> cells = IntStream.range(0, dialect.keys().size()).mapToObj(QuickCsv::cell).toList();
        return Sql.of(
                "SELECT ?, filename AS ? FROM read_csv(?, columns = {?}, auto_detect = false, header = ?, delim = ?,"
                        + " quote = '\"', escape = '\"', nullstr = chr(10), allow_quoted_nulls = false,"
                        + " compression = ?, hive_partitioning = false)",
                Sql.list(cells, cell -> Sql.of("? AS ?", withoutNulls(cell, options.nullCells()), cell)),
                FILE,
                SourceFile.list(files.stream().map(file -> file.file().path()).toList()),
                Sql.list(cells, cell -> Sql.of("?: 'VARCHAR'", cell)),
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
        Sql first = Sql.of("coalesce(?)", Sql.list(IntStream.range(0, files.get(0).layout().width()).mapToObj(QuickCsv::cell).toList()));
        String labels = files.stream().map(file -> Pattern.quote(file.layout().labels().get(0))).distinct().collect(Collectors.joining("|"));
        String space = "[\\x00-\\x20\\pZ\\x{feff}]*";
        return Sql.of(
                "CASE WHEN ? >= '-' AND ? < ':' THEN true WHEN NOT ? THEN true ELSE ? END",
                cell(0),
                cell(0),
                PlainSpelling.matches(first, space + "(?:(?i:" + TableRows.TOTAL + ")|" + labels + ")?" + space),
                PlainSpelling.doubt());
    }

    /** DuckDB's casts take much more than they should, such as 1.5 for an integer. The cheap tests come first. */
    private static Optional<Sql> isPlain(Sql text, Sql value, Shape shape, Value.Kind kind) {
        if (!(shape instanceof Shape.Leaf leaf)) {
            return shape instanceof Shape.Nothing ? Optional.of(Sql.FALSE) : Optional.empty();
        }
        Sql printed = Sql.of("CAST(? AS VARCHAR) = ?", value, text);
        boolean points = leaf.marking(kind) == Marking.POINT || leaf.marking(kind) == Marking.USUAL;
        return switch (leaf.type().typeId()) {
            // The two readers differ on how many spaces may stand before an opening quote.
            case STRING -> Optional.of(Sql.of("CASE WHEN ? >= '!' THEN true ELSE NOT contains(?, '\"') END", text, text));
            case BOOLEAN -> Optional.of(Sql.of("strlen(?) > 3", text));
            case INTEGER, LONG -> Optional.of(printed);
            case DATE -> Optional.of(Sql.of("(strlen(?) = 10 AND ?)", text, printed));
            case FLOAT, DOUBLE -> Optional.of(isPlainFloating(text, value, leaf, printed)).filter(check -> points);
            case DECIMAL -> {
                var type = (Types.DecimalType) leaf.type();
                yield Optional.of(PlainSpelling.matches(text, PlainSpelling.decimal(type.precision() - type.scale(), type.scale()))).filter(check -> points);
            }
            default -> PlainSpelling.ofQuoted(leaf.type()).map(pattern -> PlainSpelling.matches(text, pattern));
        };
    }

    private static Sql isPlainFloating(Sql text, Sql value, Shape.Leaf leaf, Sql printed) {
        int digits = leaf.type().typeId() == Type.TypeID.FLOAT ? Extent.FLOAT_DIGITS : Extent.DOUBLE_DIGITS;
        String rounded = leaf.rounds() ? "|" + PlainSpelling.decimal(digits, 30) : "";
        return Sql.of(
                "CASE WHEN strlen(?) <= ? AND abs(?) BETWEEN 1e-30 AND 1e30 AND NOT contains(?, '_')"
                        + " AND (? >= '1' OR starts_with(?, '0.') OR starts_with(?, '-')) THEN true"
                        + " WHEN ? THEN ? <> '-nan' ELSE ? END",
                text, Sql.number(digits), value, text, text, text, text, printed, text,
                PlainSpelling.matches(text, PlainSpelling.digits(digits) + rounded));
    }

    private static Sql cell(int index) {
        return Sql.name("c" + index);
    }
}
