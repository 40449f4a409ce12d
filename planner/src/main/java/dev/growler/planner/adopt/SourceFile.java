package dev.growler.planner.adopt;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.Urls;
import dev.growler.planner.context.Probe;
import dev.growler.planner.statement.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file that is offered for adoption, with the values that its Hive-style folders give, by their folded names. */
record SourceFile(Path path, Map<String, String> folders) {
    private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

    private static final String SOURCE = "source_table";

    /** Spark's way to name files: {@code `parquet`.`path`}. */
    private static final Pattern WITH_FORMAT = Pattern.compile("`?(\\w+)`?\\.`(.+)`", Pattern.DOTALL);

    static List<SourceFile> find(Arguments arguments, Probe probe) {
        String source = arguments.required(SOURCE, arguments::text);
        Matcher spark = WITH_FORMAT.matcher(source);
        if (spark.matches() && !Names.match(spark.group(1), "parquet")) {
            throw arguments.invalid(SOURCE, "only Parquet files can be adopted, not " + spark.group(1));
        }
        Path path = LocalPaths.path(spark.matches() ? spark.group(2).replace("``", "`") : source);
        List<Path> paths = source.isBlank() ? List.of() : Files.exists(path) ? visible(path) : matches(path, probe);
        if (paths.isEmpty()) {
            throw arguments.invalid(SOURCE, "there are no files at " + path);
        }
        for (Path file : paths) {
            if (Names.fold(file.toString()).matches("(?s).*\\.(orc|avro)")) {
                throw arguments.invalid(SOURCE, "only Parquet files can be adopted, not " + file);
            }
        }
        return paths.stream()
                .map(file -> file.toAbsolutePath().normalize())
                .distinct()
                .sorted()
                .map(SourceFile::of)
                .toList();
    }

    /** For DuckDB, which would take a plain string for a glob. */
    static Sql list(List<SourceFile> files) {
        return Sql.of(
                "[?]",
                Sql.list(
                        files,
                        file -> Sql.of("{filename: ?}", Sql.string(file.path().toString()))));
    }

    /** The value that a folder gives a column, as text. */
    Sql value(String column) {
        String text = folders.get(Names.fold(column));
        return Sql.string(NULL_FOLDER.equals(text) ? null : text);
    }

    boolean hasFolder(String column) {
        return folders.containsKey(Names.fold(column));
    }

    GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.INVALID_DATA, "Cannot adopt %s: %s".formatted(path, reason));
    }

    private static SourceFile of(Path path) {
        var folders = new HashMap<String, String>();
        for (Path folder : requireNonNull(path.getParent())) {
            String[] pair = folder.toString().split("=", 2);
            if (pair.length == 2) {
                folders.put(Names.fold(Urls.decode(pair[0])), Urls.decode(pair[1]));
            }
        }
        return new SourceFile(path, folders);
    }

    private static List<Path> matches(Path glob, Probe probe) {
        return probe.evaluate(Sql.of("FROM glob(?)", Sql.string(glob.toString()))).stream()
                .map(row -> Path.of(requireNonNull(row.get(0))))
                .filter(file -> !isHidden(file))
                .toList();
    }

    private static List<Path> visible(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> children = Files.list(path)) {
            return children.filter(child -> !isHidden(child))
                    .flatMap(child -> visible(child).stream())
                    .toList();
        } catch (IOException e) {
            throw Disk.failure("list", path, e);
        }
    }

    /** Such as _SUCCESS, _temporary and checksums. */
    private static boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }
}
