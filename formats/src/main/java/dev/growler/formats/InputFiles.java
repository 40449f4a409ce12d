package dev.growler.formats;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Workspace;
import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.quick.DateOrder;
import dev.growler.formats.rows.FieldPresence;
import dev.growler.formats.rows.MessageRows;
import dev.growler.formats.rows.RowFile;
import dev.growler.formats.rows.ThinnedFile;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.FileReader.Presence;
import dev.growler.formats.source.FileReader.Request;
import dev.growler.formats.source.FileReader.Unwanted;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.TypeInference;
import dev.growler.formats.types.TypeSurvey;
import dev.growler.formats.value.Notices;
import dev.growler.planner.context.Analyzer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds and reads the files of one statement. */
final class InputFiles {
    private record Asked(List<Path> files, FileOptions options) {}

    private record Typing(TypeSurvey survey, InferredType.Struct columns) {}

    private final Workspace workspace;
    private final boolean careful;
    private final Map<Asked, List<SourceFile>> sources = new HashMap<>();
    private final Map<List<SourceFile>, List<FileGroupRows>> parquet = new HashMap<>();
    private final Map<Asked, Optional<TypeSurvey>> samples = new HashMap<>();
    private final Map<Asked, TypeSurvey> surveys = new HashMap<>();
    private final Map<Typing, Sql> conversions = new HashMap<>();

    /** Unless it is to be careful, it may give an input that is {@link Input#provisional}. */
    InputFiles(Workspace workspace, boolean careful) {
        this.workspace = workspace;
        this.careful = careful;
    }

    Input read(Request request) {
        ReadOptions options = ReadOptions.of(request.options());
        var asked = new Asked(request.files(), request.options());
        List<SourceFile> files =
                sources.computeIfAbsent(asked, key -> identify(request.files(), options, workspace.duck()));
        options.requireUseIn(files);
        List<SourceFile> typed = files.stream()
                .filter(file -> file.format() == InputFormat.PARQUET)
                .toList();
        var spelled = TextFiles.among(files, options, workspace);
        Optional<Unwanted> unwanted = spelled.thinning(request.unwanted());
        if (!careful && typed.isEmpty() && unwanted.isEmpty()) {
            Optional<Input> quick = samples.computeIfAbsent(asked, key -> spelled.sample())
                    .flatMap(sample -> quickly(spelled, sample, request));
            if (quick.isPresent()) {
                return quick.get();
            }
        }
        var parts = new ArrayList<>(parquet.computeIfAbsent(typed, key -> ParquetParts.of(typed, workspace)));
        var notices = new ArrayList<String>();
        if (!spelled.files().isEmpty() || typed.isEmpty()) {
            TypeSurvey survey = unwanted.isPresent()
                    ? spelled.survey(unwanted)
                    : surveys.computeIfAbsent(asked, key -> spelled.survey(unwanted));
            InferredType.Struct columns = shapes(survey, request, notices);
            Sql query = conversions.computeIfAbsent(
                    new Typing(survey, columns),
                    key -> CarefulReading.query(survey.files(), options, columns, workspace));
            parts.add(new FileGroupRows(
                    spelled.paths(), query, describe(columns), survey.evidence().gaps(columns, true)));
        }
        notices.addAll(FileGroupRows.review(parts, request.wanted()));
        FileGroupRows whole = PartUnion.of(parts, request.files(), request.wanted(), workspace.duck());
        return new Input(whole.query(), whole.columns(), whole.gaps(), false, notices);
    }

    Input read(List<FileReader.Messages> messages, Request request) {
        ReadOptions options = ReadOptions.of(request.options());
        List<RowFile> rows = messages.stream()
                .<RowFile>map(slice -> new MessageRows(slice, options))
                .map(all -> request.unwanted()
                        .<RowFile>map(unwanted -> new ThinnedFile(all, unwanted))
                        .orElse(all))
                .toList();
        TypeSurvey survey =
                TypeSurvey.of(rows, options, new Notices(), Long.MAX_VALUE, workspace.duck()::checkCancelled);
        var notices = new ArrayList<String>();
        InferredType.Struct columns = shapes(survey, request, notices);
        return new Input(
                CarefulReading.query(rows, options, columns, workspace),
                describe(columns),
                MissingFields.NONE,
                false,
                notices);
    }

    Map<List<String>, Presence> presence(
            Path file, FileOptions options, Set<List<String>> paths, Supplier<Map<Long, Integer>> rowsByLine) {
        ReadOptions reading = ReadOptions.of(options);
        SourceFile source = SourceFile.of(file, reading.format());
        if (!source.format().isJson()) {
            return paths.stream().collect(Collectors.toMap(path -> path, path -> Presence.PRESENT));
        }
        RowFile rows = new TextFiles(List.of(source), reading, workspace)
                .open(true, Optional.empty(), new Notices())
                .get(0);
        try {
            return FieldPresence.of(rows, paths, rowsByLine.get(), workspace.duck()::checkCancelled);
        } catch (IOException e) {
            throw source.failure(e);
        }
    }

    static List<SourceFile> identify(List<Path> paths, ReadOptions options, Duck duck) {
        var files = new ArrayList<SourceFile>();
        for (Path path : paths) {
            duck.checkCancelled();
            files.add(SourceFile.of(path, options.format()));
        }
        return files;
    }

    private Optional<Input> quickly(TextFiles files, TypeSurvey sample, Request request) {
        var notices = new ArrayList<String>();
        InferredType.Struct columns = shapes(sample, request, notices);
        return DateOrder.settling(columns, files.options(), ordered -> files.quickly(sample.files(), ordered))
                .map(query ->
                        new Input(query, describe(columns), sample.evidence().gaps(columns, false), true, notices));
    }

    private static InferredType.Struct shapes(TypeSurvey survey, Request request, List<String> told) {
        var notices = new Notices();
        InferredType.Struct columns = TypeInference.of(survey.evidence(), survey.options(), request, notices);
        told.addAll(survey.notices());
        told.addAll(notices.list());
        return columns;
    }

    private List<Analyzer.Column> describe(InferredType.Struct columns) {
        return TextFiles.describe(columns, workspace.duck());
    }
}
