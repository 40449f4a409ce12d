package dev.growler.formats;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.JsonNulls;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.parquet.Footer;
import dev.growler.formats.parquet.ParquetScan;
import dev.growler.formats.source.Input;
import dev.growler.formats.value.Labels;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.types.Conversion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** Reads Parquet files, with a scan for each schema. DuckDB's own union by name would round what does not fit. */
final class ParquetParts {
    private ParquetParts() {}

    /** A file, and the path from which DuckDB reads it. */
    private record Opened(SourceFile file, Path readable) {}

    static List<FileGroupRows> of(List<SourceFile> files, Workspace workspace) {
        var alike = new LinkedHashMap<Footer.Contents, List<Opened>>();
        for (SourceFile file : files) {
            workspace.duck().checkCancelled();
            Footer footer = Footer.of(file, file.unpacked(workspace::newFolder));
            Path readable = footer.readable(workspace::newFolder);
            workspace.duck().errors().attributeToSource(readable, file.path());
            alike.computeIfAbsent(footer.contents(), contents -> new ArrayList<>())
                    .add(new Opened(file, readable));
        }
        return alike.entrySet().stream()
                .map(group -> part(group.getValue(), group.getKey(), workspace))
                .toList();
    }

    private static FileGroupRows part(List<Opened> group, Footer.Contents contents, Workspace workspace) {
        SourceFile first = group.get(0).file();
        List<Path> files = group.stream().map(opened -> opened.file().path()).toList();
        List<Path> readable = group.stream().map(Opened::readable).toList();
        var scan = new ParquetScan(first, readable, contents, workspace);
        List<Analyzer.Column> stored = scan.stored();
        if (stored.stream()
                        .map(column -> Labels.key(Labels.name(column.name())))
                        .distinct()
                        .count()
                < stored.size()) {
            throw first.refusal("two of its columns have names that differ only in case or spaces");
        }
        var columns = new ArrayList<Analyzer.Column>();
        var values = new ArrayList<Sql>();
        var problems = new ArrayList<Sql>();
        for (int i = 0; i < stored.size(); i++) {
            String name = Labels.name(stored.get(i).name());
            String type = stored.get(i).type();
            Sql read = ParquetScan.column(i);
            Conversion meant = scan.meant(i);
            if (!meant.leavesAlone(read)) {
                type = workspace
                        .duck()
                        .describe(Sql.of("SELECT ? AS v FROM ?", meant.value(), scan.table()))
                        .get(0)
                        .type();
            }
            columns.add(new Analyzer.Column(name, type));
            values.add(Sql.of(
                    "? AS ?",
                    type.equals("VARIANT") ? new JsonNulls(readable, workspace.duck()).restore(i, read) : meant.value(),
                    Sql.name(name)));
            problems.addAll(meant.problems(name, read));
        }
        problems.add(Input.NO_PROBLEM);
        Sql query = Sql.of(
                "SELECT ?, ? AS ?, file_row_number + 1 AS ?, coalesce(?) AS ? FROM ?",
                Sql.list(values),
                files.equals(readable)
                        ? Sql.of("filename")
                        : Sql.of(
                                "[?][CAST(file_index AS BIGINT) + 1]",
                                Sql.list(files, file -> Sql.string(file.toString()))),
                Input.FILE,
                Input.LINE,
                Sql.list(problems),
                Input.PROBLEM,
                scan.table());
        return new FileGroupRows(
                files,
                query,
                columns,
                path -> has(columns, path)
                        ? List.of()
                        : files.stream().map(Path::toString).toList(),
                scan.restated());
    }

    private static boolean has(List<Analyzer.Column> columns, List<String> path) {
        Optional<TypeName> type = columns.stream()
                .filter(column -> Labels.key(column.name()).equals(Labels.key(path.get(0))))
                .findFirst()
                .map(column -> StatementParser.parseType(column.type()));
        for (String step : path.subList(1, path.size())) {
            type = type.flatMap(parent -> parent instanceof TypeName.StructOf struct
                    ? Names.find(step, struct.fields(), field -> field.name().text())
                            .map(field -> field.type())
                    : Optional.empty());
        }
        return type.isPresent();
    }
}
