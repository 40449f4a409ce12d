package dev.growler.executor.input;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.input.file.FileFinder;
import dev.growler.executor.input.file.Format;
import dev.growler.executor.input.file.Options;
import dev.growler.executor.input.file.SourceFile;
import dev.growler.executor.input.file.Text;
import dev.growler.executor.input.quick.QuickCsv;
import dev.growler.executor.input.quick.QuickJson;
import dev.growler.executor.input.rows.CsvFile;
import dev.growler.executor.input.rows.JsonFile;
import dev.growler.executor.input.rows.MessageRows;
import dev.growler.executor.input.rows.RowFile;
import dev.growler.executor.input.rows.SheetFile;
import dev.growler.executor.input.rows.ThinnedFile;
import dev.growler.executor.input.types.Shape;
import dev.growler.executor.input.types.Shapes;
import dev.growler.executor.input.types.Survey;
import dev.growler.executor.input.value.Notices;
import dev.growler.planner.context.Probe;
import dev.growler.planner.load.FileOptions;
import dev.growler.planner.load.FileReader;
import dev.growler.planner.load.Gaps;
import dev.growler.planner.load.Input;
import dev.growler.planner.load.TopicReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds and reads the files of one statement. */
public final class InputFiles implements FileReader {
    /** The rows from which a quick reading takes its types. A load with fewer is read carefully at once. */
    private static final int SAMPLE = 4_000;

    /** DuckDB takes longer to open a smaller file than Java does to read it. */
    private static final long LEAST_BYTES = 8_000;

    private record Asked(List<Path> files, FileOptions options) {}

    private record Typing(Survey survey, Shape.Struct columns) {}

    private final Workspace workspace;
    private final boolean careful;
    private final Map<Asked, List<SourceFile>> sources = new HashMap<>();
    private final Map<List<SourceFile>, List<Part>> parquet = new HashMap<>();
    private final Map<Asked, Optional<Survey>> samples = new HashMap<>();
    private final Map<Asked, Survey> surveys = new HashMap<>();
    private final Map<Typing, Sql> conversions = new HashMap<>();

    /** Unless it is to be careful, it may give an input that is {@link Input#provisional}. */
    public InputFiles(Workspace workspace, boolean careful) {
        this.workspace = workspace;
        this.careful = careful;
    }

    @Override
    public List<Path> find(List<String> patterns) {
        Stream<Path> searched = Stream.of(setting("file_search_path").split(",", 0))
                .filter(folder -> !folder.isBlank())
                .map(Path::of);
        List<Path> bases = Stream.concat(searched, Stream.of(Path.of("")))
                .map(Path::toAbsolutePath)
                .toList();
        return new FileFinder(bases, workspace.duck()::checkCancelled).find(patterns);
    }

    @Override
    public Input read(Request request) {
        Options options = Options.of(request.options());
        var asked = new Asked(request.files(), request.options());
        List<SourceFile> files = sources.computeIfAbsent(asked, key -> identify(request.files(), options));
        options.requireUseIn(files);
        List<SourceFile> typed =
                files.stream().filter(file -> file.format() == Format.PARQUET).toList();
        List<SourceFile> spelled =
                files.stream().filter(file -> file.format() != Format.PARQUET).toList();
        // Only in JSON does each row bring its own fields.
        Optional<Unwanted> unwanted = request.unwanted()
                .filter(rows -> spelled.stream().anyMatch(file -> file.format().isJson()));
        if (!careful && typed.isEmpty() && unwanted.isEmpty()) {
            Optional<Input> quick = samples.computeIfAbsent(asked, key -> sample(spelled, options))
                    .flatMap(sample -> quickly(sample, request));
            if (quick.isPresent()) {
                return quick.get();
            }
        }
        var parts = new ArrayList<>(parquet.computeIfAbsent(typed, key -> ParquetParts.of(typed, workspace)));
        var notices = new ArrayList<String>();
        if (!spelled.isEmpty() || typed.isEmpty()) {
            Survey survey = unwanted.isPresent()
                    ? survey(spelled, options, true, file -> new ThinnedFile(file, unwanted.get()))
                    : surveys.computeIfAbsent(asked, key -> survey(spelled, options, true, UnaryOperator.identity()));
            Shape.Struct columns = shapes(survey, request, notices);
            Sql query = conversions.computeIfAbsent(
                    new Typing(survey, columns), key -> CarefulReading.query(survey, columns, zone(), workspace));
            parts.add(new Part(
                    spelled.stream().map(SourceFile::path).toList(), query, describe(columns), gaps(survey, true)));
        }
        Part whole = PartUnion.of(parts, request.files(), workspace.duck());
        return new Input(whole.query(), whole.columns(), whole.gaps(), false, notices);
    }

    @Override
    public Input read(List<TopicReader.Slice> messages, Request request) {
        Options options = Options.of(request.options());
        List<RowFile> rows = messages.stream()
                .<RowFile>map(slice -> new MessageRows(slice, options.nulls().orElse(List.of())))
                .map(all -> request.unwanted()
                        .<RowFile>map(unwanted -> new ThinnedFile(all, unwanted))
                        .orElse(all))
                .toList();
        Survey survey = Survey.of(rows, options, new Notices(), Long.MAX_VALUE, workspace.duck()::checkCancelled);
        var notices = new ArrayList<String>();
        Shape.Struct columns = shapes(survey, request, notices);
        return new Input(
                CarefulReading.query(survey, columns, zone(), workspace), describe(columns), Gaps.NONE, false, notices);
    }

    private List<SourceFile> identify(List<Path> paths, Options options) {
        var files = new ArrayList<SourceFile>();
        for (Path path : paths) {
            workspace.duck().checkCancelled();
            files.add(SourceFile.of(path, options.format()));
        }
        return files;
    }

    /** Empty if the start of the files already shows that a quick reading is of no use. */
    private Optional<Survey> sample(List<SourceFile> files, Options options) {
        long size =
                files.stream().mapToLong(file -> file.path().toFile().length()).sum();
        if (size < LEAST_BYTES * files.size()
                || options.dateFormat().isPresent()
                || files.stream().anyMatch(file -> file.format() == Format.XLSX)) {
            return Optional.empty();
        }
        try {
            return Optional.of(survey(files, options, false, UnaryOperator.identity()))
                    .filter(sample -> sample.rows() == SAMPLE && !sample.hasMalformedRows());
        } catch (GrowlerException e) {
            // The whole file may show another encoding or quoting. If not, the careful reading tells the same error.
            workspace.duck().checkCancelled();
            return Optional.empty();
        }
    }

    private Optional<Input> quickly(Survey sample, Request request) {
        var notices = new ArrayList<String>();
        Shape.Struct columns = shapes(sample, request, notices);
        return all(sample.files(), CsvFile.class)
                .flatMap(files -> QuickCsv.query(files, columns, sample.options(), workspace.duck()::checkCancelled))
                .or(() -> all(sample.files(), JsonFile.class).flatMap(files -> QuickJson.query(files, columns)))
                .map(query -> new Input(query, describe(columns), gaps(sample, false), true, notices));
    }

    private static Gaps gaps(Survey survey, boolean whole) {
        return path -> {
            List<SourceFile> files =
                    survey.filesWithout(path).stream().map(RowFile::file).toList();
            for (SourceFile file : files) {
                if (!whole && file.format().isJson()) {
                    throw file.refusal("its first rows do not tell whether it has " + String.join(".", path));
                }
            }
            return files.stream().map(file -> file.path().toString()).toList();
        };
    }

    private static <T> Optional<List<T>> all(List<RowFile> files, Class<T> kind) {
        return files.stream().allMatch(kind::isInstance)
                ? Optional.of(files.stream().map(kind::cast).toList())
                : Optional.empty();
    }

    private Survey survey(List<SourceFile> files, Options options, boolean whole, UnaryOperator<RowFile> view) {
        var notices = new Notices();
        List<RowFile> opened = files.stream()
                .map(file -> view.apply(open(file, options, whole, notices)))
                .toList();
        return Survey.of(opened, options, notices, whole ? Long.MAX_VALUE : SAMPLE, workspace.duck()::checkCancelled);
    }

    private RowFile open(SourceFile file, Options options, boolean whole, Notices notices) {
        try {
            if (file.format() == Format.XLSX) {
                return SheetFile.of(file, file.unpacked(workspace::newFolder), options, notices);
            }
            Text text = Text.of(file, options.encoding(), whole, workspace.duck()::checkCancelled);
            text.noteGuess(options, notices);
            return file.format().isJson()
                    ? JsonFile.of(text, options, notices)
                    : CsvFile.of(text, options, whole, notices);
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    private static Shape.Struct shapes(Survey survey, Request request, List<String> told) {
        var notices = new Notices();
        Shape.Struct columns = Shapes.of(survey, request, notices);
        told.addAll(survey.notices());
        told.addAll(notices.list());
        return columns;
    }

    /** Only DuckDB knows which names of fields it prints in quotes. */
    private List<Probe.Column> describe(Shape.Struct columns) {
        if (columns.fields().isEmpty()) {
            return List.of();
        }
        Sql nulls = Sql.list(
                columns.fields(),
                column -> Sql.of(
                        "CAST(NULL AS ?) AS ?",
                        column.shape().render(leaf -> DuckTypes.of(leaf.type()), Sql.name("NULL")),
                        Sql.name(column.name())));
        return workspace
                .duck()
                .query(Sql.of("DESCRIBE SELECT ?", nulls), row -> new Probe.Column(row.getString(1), row.getString(2)));
    }

    private ZoneId zone() {
        return ZoneId.of(setting("TimeZone"), ZoneId.SHORT_IDS);
    }

    private String setting(String name) {
        return requireNonNullElse(workspace.duck().value(Sql.of("SELECT current_setting(?)", Sql.string(name))), "");
    }
}
