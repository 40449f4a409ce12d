package dev.growler.formats;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.files.CopyNames;
import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.TypeEvidence;
import dev.growler.formats.types.TypeInference;
import dev.growler.formats.value.Notices;
import dev.growler.planner.context.Analyzer;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a look at a {@link FileSlice} has found. Its paths are those of that task's own copies. */
public final class FileInspection implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The input has the columns, but no rows. */
    public record Settled(FileSlice.Typing typing, Input input) {}

    private final List<SourceFile> files;
    private final List<FileGroupRows> parquet;
    private final Optional<TypeEvidence> text;
    private final boolean sampled;
    private final List<String> notices;
    private final CopyNames names;

    FileInspection(
            List<SourceFile> files,
            List<FileGroupRows> parquet,
            Optional<TypeEvidence> text,
            boolean sampled,
            List<String> notices,
            CopyNames names) {
        this.files = files;
        this.parquet = parquet;
        this.text = text;
        this.sampled = sampled;
        this.notices = notices;
        this.names = names;
    }

    /** Whether it has seen only the first rows. */
    public boolean isSampled() {
        return sampled;
    }

    /** Gives the slices of a load the columns that one reading of all the files would have. */
    public static Settled settle(List<FileInspection> slices, FileReader.Request request, Duck duck) {
        CopyNames names =
                CopyNames.joint(slices.stream().map(slice -> slice.names).toList());
        try {
            ReadOptions options = ReadOptions.of(request.options());
            List<SourceFile> files =
                    slices.stream().flatMap(slice -> slice.files.stream()).toList();
            options.requireUseIn(files);
            var notices = new Notices();
            slices.forEach(slice -> slice.notices.forEach(notice -> notices.add("files", notice)));
            InferredType.Struct shape = TypeInference.of(
                    TypeEvidence.joint(slices.stream()
                            .flatMap(slice -> slice.text.stream())
                            .toList()),
                    options,
                    request,
                    notices);
            List<Analyzer.Column> textColumns = TextFiles.describe(shape, duck);
            List<FileGroupRows> parts = slices.stream()
                    .flatMap(slice -> slice.parts(shape, textColumns).stream())
                    .toList();
            FileGroupRows.review(parts, request.wanted()).forEach(notice -> notices.add("fields", notice));
            List<Analyzer.Column> columns = PartUnion.columns(parts, request.wanted(), duck);
            return new Settled(
                    new FileSlice.Typing(shape, textColumns, columns),
                    new InputNames(names)
                            .describing(new Input(
                                    Input.none(columns.stream()
                                            .map(column -> Sql.of(
                                                    "CAST(NULL AS ?) AS ?",
                                                    PartUnion.storable(column),
                                                    Sql.name(column.name())))
                                            .toList()),
                                    columns,
                                    path -> parts.stream()
                                            .flatMap(part -> part.gaps().filesWithout(path).stream())
                                            .toList(),
                                    slices.stream().anyMatch(FileInspection::isSampled),
                                    notices.list())));
        } catch (GrowlerException e) {
            throw names.renamed(e);
        }
    }

    private List<FileGroupRows> parts(InferredType.Struct shape, List<Analyzer.Column> textColumns) {
        var parts = new ArrayList<>(parquet);
        List<Path> spelled = files.stream()
                .filter(file -> file.format() != InputFormat.PARQUET)
                .map(SourceFile::path)
                .toList();
        text.ifPresent(
                seen -> parts.add(new FileGroupRows(spelled, Sql.EMPTY, textColumns, seen.gaps(shape, !sampled))));
        return PartUnion.ordered(parts, files.stream().map(SourceFile::path).toList());
    }
}
