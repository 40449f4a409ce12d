package dev.growler.formats;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.files.LocalContents;
import dev.growler.executor.files.RemoteSources;
import dev.growler.executor.files.SourceFiles;
import dev.growler.formats.file.InputFormat;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.RowFile;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.TypeSurvey;
import dev.growler.formats.value.Notices;
import dev.growler.planner.context.Analyzer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.io.FileIO;

/**
 * One task's share of a load's files. A first task looks at them, the driver settles the types of all slices together, and
 * a second task reads them as those.
 */
public record FileSlice(
        List<SourceFiles.Address> addresses, FileIO io, FileOptions options, Optional<FileReader.Unwanted> unwanted) {
    /** The types of the text's columns, and the columns of the whole load. */
    public record Typing(InferredType.Struct text, List<Analyzer.Column> textColumns, List<Analyzer.Column> columns) {}

    public long bytes() {
        return addresses.stream().mapToLong(SourceFiles.Address::size).sum();
    }

    public FileInspection inspect(boolean careful, Workspace workspace) {
        var remote = new RemoteSources(workspace, io);
        List<Path> paths = remote.take(addresses);
        try {
            ReadOptions parsed = ReadOptions.of(options);
            List<SourceFile> files = InputFiles.identify(paths, parsed, workspace.duck());
            var text = TextFiles.among(files, parsed, workspace);
            List<FileGroupRows> parquet = parquet(files, workspace).stream()
                    .map(part ->
                            new FileGroupRows(part.files(), Sql.EMPTY, part.columns(), part.gaps(), part.restated()))
                    .toList();
            Optional<TypeSurvey> sample =
                    careful || !parquet.isEmpty() || text.thinning(unwanted).isPresent()
                            ? Optional.empty()
                            : text.sample();
            Optional<TypeSurvey> survey = text.files().isEmpty()
                    ? Optional.empty()
                    : Optional.of(sample.orElseGet(() -> text.survey(text.thinning(unwanted))));
            return new FileInspection(
                    files,
                    parquet,
                    survey.map(TypeSurvey::evidence),
                    sample.isPresent(),
                    survey.map(TypeSurvey::notices).orElse(List.of()),
                    remote.names());
        } catch (GrowlerException e) {
            throw remote.names().renamed(e);
        }
    }

    /** As {@link Input#query}. If the files were only sampled, it is provisional. */
    public Sql rows(Typing typing, boolean sampled, Workspace workspace) {
        var remote = new RemoteSources(workspace, io);
        List<Path> paths = remote.take(addresses);
        try {
            ReadOptions parsed = ReadOptions.of(options);
            List<SourceFile> files = InputFiles.identify(paths, parsed, workspace.duck());
            var text = TextFiles.among(files, parsed, workspace);
            var parts = new ArrayList<>(parquet(files, workspace));
            if (!text.files().isEmpty()) {
                List<RowFile> opened = text.open(!sampled, text.thinning(unwanted), new Notices());
                Sql query = !sampled
                        ? CarefulReading.query(opened, parsed, typing.text(), workspace)
                        : text.quickly(opened, typing.text())
                                .orElseThrow(() -> files.get(0).refusal("it needs a careful reading"));
                parts.add(new FileGroupRows(text.paths(), query, typing.textColumns(), MissingFields.NONE));
            }
            return new InputNames(remote.names())
                    .renamed(PartUnion.of(PartUnion.ordered(parts, paths), paths, typing.columns())
                            .query());
        } catch (GrowlerException e) {
            throw remote.names().renamed(e);
        }
    }

    /** As {@link FileReader#checksums}. */
    public List<Fingerprint> checksums(Workspace workspace) {
        return new LocalContents(workspace.duck()::checkCancelled)
                .checksums(new RemoteSources(workspace, io).take(addresses));
    }

    private static List<FileGroupRows> parquet(List<SourceFile> files, Workspace workspace) {
        return ParquetParts.of(
                files.stream()
                        .filter(file -> file.format() == InputFormat.PARQUET)
                        .toList(),
                workspace);
    }
}
