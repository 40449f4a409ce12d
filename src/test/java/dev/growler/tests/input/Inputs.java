package dev.growler.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.cache.FileCache;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.common.Cancellation;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.HashFunctions;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.duck.WorkspaceObjects;
import dev.growler.executor.files.Pipes;
import dev.growler.executor.files.SourceFiles;
import dev.growler.formats.LocalReader;
import dev.growler.formats.source.Envelope;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.ingest.load.WantedTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Writes files and reads them, with one DuckDB for all the tests of a class. */
abstract class Inputs {
    /**
     * @param columns names and types, as in a definition
     * @param rows the good ones, with bars between their values
     * @param problems line, column, value and reason of each other row
     */
    record Reading(
            String columns, List<String> rows, List<String> problems, List<String> notices, boolean provisional) {}

    static Duck duck;

    @TempDir
    Path folder;

    final Map<String, Type> wanted = new HashMap<>();
    final Map<String, String> options = new HashMap<>();
    boolean widen;

    @BeforeAll
    static void start() {
        duck = new Duck(new Cancellation(), new Caches());
    }

    @AfterAll
    static void stop() {
        duck.close();
    }

    Path write(String name, String text) throws IOException {
        return write(name, text.getBytes(UTF_8));
    }

    Path write(String name, byte[] bytes) throws IOException {
        Path file = folder.toRealPath().resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, bytes);
    }

    Reading csv(String text) throws IOException {
        return read(write("a.csv", text));
    }

    Reading json(String text) throws IOException {
        return read(write("a.json", text.replace('\'', '"')));
    }

    Reading read(Path... files) {
        return read(true, List.of(files));
    }

    Reading read(boolean careful, List<Path> files) {
        return with(careful, reader -> fetch(reader.read(request(files))));
    }

    FileReader.Request request(List<Path> files) {
        var given = new FileOptions(
                Envelope.NONE,
                option("format"),
                option("delimiter"),
                option("quote"),
                option("escape"),
                option("comment"),
                option("header").map(Boolean::valueOf),
                option("skip").map(Long::valueOf),
                option("skip_empty_rows").map(Boolean::valueOf),
                option("encoding"),
                option("date_format"),
                option("decimal_separator"),
                option("null").map(List::of),
                option("sheet"));
        return new FileReader.Request(
                files,
                given,
                (WantedTypes) path -> Optional.ofNullable(wanted.get(String.join(".", path))),
                widen,
                Optional.empty());
    }

    <T> T with(boolean careful, Function<LocalReader, T> use) {
        var workspace = new Workspace(
                duck, new HashFunctions(), new FileCache(duck.scratch(), 0), new WorkspaceObjects(duck), () -> {});
        try {
            return use.apply(new LocalReader(
                    new SourceFiles(workspace, new LocalFileIO(), new Pipes(workspace.duck(), true), address -> {}),
                    workspace,
                    careful));
        } finally {
            workspace.rollback(new IllegalStateException("The reading has ended"));
        }
    }

    private Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    static Reading fetch(Input input) {
        var rows = new ArrayList<String>();
        var problems = new ArrayList<String>();
        Sql values = input.columns().isEmpty()
                ? Sql.NULL
                : Sql.list(
                        input.columns(),
                        column -> Sql.of("coalesce(CAST(? AS VARCHAR), 'NULL')", Sql.name(column.name())));
        duck.forEach(
                Sql.of(
                        "SELECT concat_ws('|', ?), CASE WHEN p IS NOT NULL THEN concat_ws('|', ?, p.name, p.value, p.reason) END FROM (SELECT *, ? AS p FROM (?))",
                        values,
                        Input.LINE,
                        Input.PROBLEM,
                        input.query()),
                row -> (row.getString(2) == null ? rows : problems)
                        .add(requireNonNullElse(row.getString(2), row.getString(1))));
        String columns = input.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", "));
        return new Reading(columns, rows, problems, input.notices(), input.provisional());
    }
}
