package dev.growler.planner.adopt;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.FoundFile;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.PartitionFolder;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file that is offered for adoption.
 *
 * @param location its absolute path, or its address in an object store
 * @param path where DuckDB reads it, which for an object is a copy
 * @param folders by their columns' folded names
 */
record OfferedFile(String location, Path path, Map<String, PartitionFolder> folders) {
    private static final String SOURCE = "source_table";

    /** Spark's way to name files: {@code `parquet`.`path`}. */
    private static final Pattern WITH_FORMAT = Pattern.compile("`?(\\w+)`?\\.`(.+)`", Pattern.DOTALL);

    static List<OfferedFile> find(Arguments arguments, PlanContext context) {
        String source = arguments.required(SOURCE, arguments::text);
        Matcher spark = WITH_FORMAT.matcher(source);
        if (spark.matches() && !Names.match(spark.group(1), "parquet")) {
            throw arguments.invalid(SOURCE, "only Parquet files can be adopted, not " + spark.group(1));
        }
        String pattern = spark.matches() ? spark.group(2).replace("``", "`") : source;
        List<OfferedFile> files = context.files().find(List.of(pattern), true).stream()
                .filter(file -> !isHidden(file, pattern))
                .map(OfferedFile::of)
                .sorted(Comparator.comparing(OfferedFile::location))
                .toList();
        if (files.isEmpty()) {
            throw arguments.invalid(SOURCE, "there are no files at " + pattern);
        }
        for (OfferedFile file : files) {
            if (Names.fold(file.location()).matches("(?s).*\\.(orc|avro)")) {
                throw arguments.invalid(SOURCE, "only Parquet files can be adopted, not " + file.location());
            }
        }
        return files;
    }

    /** For DuckDB, which would take a plain string for a glob. */
    static Sql list(List<OfferedFile> files) {
        return Sql.of(
                "[?]",
                Sql.list(
                        files,
                        file -> Sql.of("{filename: ?}", Sql.string(file.path().toString()))));
    }

    /** The value that a folder gives a column, as text. */
    Sql value(String column) {
        return Sql.string(
                requireNonNull(folders.get(Names.fold(column))).value().orElse(null));
    }

    /** Whether it lies in the folder for this value, which may be the marker of NULL. */
    boolean liesIn(String column, String value) {
        return requireNonNull(folders.get(Names.fold(column)))
                .value()
                .orElse(PartitionFolder.NULL)
                .equals(value);
    }

    boolean hasFolder(String column) {
        return folders.containsKey(Names.fold(column));
    }

    GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.INVALID_DATA, "Cannot adopt %s: %s".formatted(location, reason));
    }

    static OfferedFile of(FoundFile file) {
        return new OfferedFile(
                file.location(), file.path(), PartitionFolder.around(Locations.canonical(file.location())));
    }

    /** Spark and Hive take nothing that starts with an underscore for a table's data, unless it is named. */
    private static boolean isHidden(FoundFile file, String pattern) {
        return Stream.of(file.written().split("/", 0))
                .anyMatch(name -> name.startsWith("_") && !name.contains("=") && !pattern.contains(name));
    }
}
