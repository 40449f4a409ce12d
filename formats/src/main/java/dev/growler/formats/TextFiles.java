package dev.growler.formats;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Workspace;
import dev.growler.formats.file.Compression;
import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.file.Text;
import dev.growler.formats.quick.QuickCsv;
import dev.growler.formats.quick.QuickJson;
import dev.growler.formats.rows.CsvFile;
import dev.growler.formats.rows.JsonFile;
import dev.growler.formats.rows.RowFile;
import dev.growler.formats.rows.SheetFile;
import dev.growler.formats.rows.ThinnedFile;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.TypeSurvey;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Notices;
import dev.growler.planner.context.Analyzer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The steps in reading the files whose values are spelled out: a look at them, and a query for the types that it gave. */
record TextFiles(List<SourceFile> files, ReadOptions options, Workspace workspace) {
    /** The rows from which a quick reading takes its types. A load with fewer is read carefully at once. */
    private static final int SAMPLE = 4_000;

    /** DuckDB takes longer to open a smaller file than Java does to read it. */
    private static final long LEAST_BYTES = 8_000;

    static TextFiles among(List<SourceFile> all, ReadOptions options, Workspace workspace) {
        return new TextFiles(
                all.stream()
                        .filter(file -> file.format() != InputFormat.PARQUET)
                        .toList(),
                options,
                workspace);
    }

    List<Path> paths() {
        return files.stream().map(SourceFile::path).toList();
    }

    /** Only in JSON does each row bring its own fields. */
    Optional<FileReader.Unwanted> thinning(Optional<FileReader.Unwanted> unwanted) {
        return unwanted.filter(
                rows -> files.stream().anyMatch(file -> file.format().isJson()));
    }

    /** Empty if the start of the files already shows that a quick reading is of no use. */
    Optional<TypeSurvey> sample() {
        long size =
                files.stream().mapToLong(file -> file.path().toFile().length()).sum();
        if (size < LEAST_BYTES * files.size()
                || files.stream()
                        .anyMatch(
                                file -> file.format() == InputFormat.XLSX || file.compression() == Compression.BZIP2)) {
            return Optional.empty();
        }
        try {
            var notices = new Notices();
            return Optional.of(TypeSurvey.of(
                            open(false, Optional.empty(), notices),
                            options,
                            notices,
                            SAMPLE,
                            workspace.duck()::checkCancelled))
                    .filter(sample -> sample.rows() == SAMPLE && !sample.hasMalformedRows());
        } catch (GrowlerException e) {
            // The whole file may show another quoting. If not, the careful reading tells the same error.
            workspace.duck().checkCancelled();
            return Optional.empty();
        }
    }

    TypeSurvey survey(Optional<FileReader.Unwanted> unwanted) {
        var notices = new Notices();
        return TypeSurvey.of(
                open(true, unwanted, notices), options, notices, Long.MAX_VALUE, workspace.duck()::checkCancelled);
    }

    /** Unless it is to look at the whole of each, it goes by their starts. */
    List<RowFile> open(boolean whole, Optional<FileReader.Unwanted> unwanted, Notices notices) {
        List<RowFile> opened =
                files.stream().map(file -> open(file, whole, notices)).toList();
        checkSpellings(opened);
        return opened.stream()
                .map(all -> unwanted.<RowFile>map(rows -> new ThinnedFile(all, rows))
                        .orElse(all))
                .toList();
    }

    /** Columns such as {@code e} and {@code E} are told apart by their order, so all files must have the same. */
    private static void checkSpellings(List<RowFile> files) {
        var known = new HashMap<String, List<String>>();
        for (RowFile file : files) {
            file.labels().stream()
                    .filter(label -> !label.isEmpty())
                    .collect(Collectors.groupingBy(Labels::key))
                    .forEach((key, spellings) -> {
                        List<String> earlier = known.getOrDefault(key, spellings);
                        int common = Math.min(earlier.size(), spellings.size());
                        if (Math.max(earlier.size(), spellings.size()) > 1
                                && !earlier.subList(0, common).equals(spellings.subList(0, common))) {
                            throw file.file()
                                    .refusal(
                                            "it has the columns %s where another file has %s. Give them names that differ in more than case"
                                                    .formatted(spellings, earlier));
                        }
                        known.put(key, earlier.size() < spellings.size() ? spellings : earlier);
                    });
        }
    }

    /** Empty if DuckDB cannot be left to read them as these types. */
    Optional<Sql> quickly(List<RowFile> opened, InferredType.Struct columns) {
        return all(opened, CsvFile.class)
                .flatMap(csv -> QuickCsv.query(csv, columns, options, workspace.duck()::checkCancelled))
                .or(() -> all(opened, JsonFile.class)
                        .flatMap(json -> QuickJson.query(json, columns, options, workspace.duck()::checkCancelled)));
    }

    /** Only DuckDB knows which names of fields it prints in quotes. */
    static List<Analyzer.Column> describe(InferredType.Struct columns, Duck duck) {
        if (columns.fields().isEmpty()) {
            return List.of();
        }
        Sql nulls = Sql.list(
                columns.fields(),
                column -> Sql.of(
                        "CAST(NULL AS ?) AS ?",
                        column.shape().render(leaf -> DuckTypes.of(leaf.type()), Sql.name("NULL")),
                        Sql.name(column.name())));
        return duck.describe(Sql.of("SELECT ?", nulls));
    }

    private RowFile open(SourceFile file, boolean whole, Notices notices) {
        try {
            if (file.format() == InputFormat.XLSX) {
                return SheetFile.of(file, file.unpacked(workspace::newFolder), options, notices);
            }
            Text text = Text.of(file, options.encoding());
            return file.format().isJson()
                    ? JsonFile.of(text, options, notices)
                    : CsvFile.of(text, options, whole, notices);
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    private static <T> Optional<List<T>> all(List<RowFile> opened, Class<T> kind) {
        return opened.stream().allMatch(kind::isInstance)
                ? Optional.of(opened.stream().map(kind::cast).toList())
                : Optional.empty();
    }
}
