package dev.growler.executor.work;

import dev.growler.catalog.cache.Caches;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.worker.read.FileIdentity;
import dev.growler.executor.worker.read.ParquetFiles;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.types.Leaves;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the values of a Parquet file that DuckDB would shift or round: those of a legacy calendar, and INT96's nanoseconds. */
final class OldTimes {
    private record Column(FileIdentity file, int index) {}

    private static final Caches.Kind<Column, Boolean> FOUND = Caches.Kind.of(100_000);

    private final Duck duck;

    OldTimes(Duck duck) {
        this.duck = duck;
    }

    /** A file whose footer names no such writer is left out. */
    Map<Path, WriterCalendar> calendars(List<Path> files) {
        var notes = new HashMap<Path, Map<String, String>>();
        if (!files.isEmpty()) {
            duck.queryApart(Sql.of("""
        SELECT file_name, CAST(key AS VARCHAR) AS note, left(CAST(value AS VARCHAR), 100)
        FROM parquet_kv_metadata(?)
        WHERE note LIKE 'org.apache.spark.%' OR note = 'writer.date.proleptic'
        """, ParquetFiles.list(files)), row ->
                            new String[] {row.getString(1), row.getString(2), row.getString(3)})
                    .forEach(note -> notes.computeIfAbsent(Path.of(note[0]), file -> new HashMap<>())
                            .put(note[1], Objects.requireNonNullElse(note[2], "")));
        }
        return notes.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> WriterCalendar.of(entry.getValue())));
    }

    /** Reads the column, once for each version of the file. */
    boolean areIn(Path file, int index, WriterCalendar calendar) {
        var column = new Column(new FileIdentity(file), index);
        boolean found = Optional.ofNullable(duck.caches().of(FOUND).getIfPresent(column))
                .orElseGet(() -> search(file, index, calendar));
        duck.caches().of(FOUND).put(column, found);
        return found;
    }

    private boolean search(Path file, int index, WriterCalendar calendar) {
        Sql list = ParquetFiles.list(List.of(file));
        Sql plain =
                Sql.of("SELECT #? AS v FROM read_parquet(?, hive_partitioning = false)", Sql.number(index + 1), list);
        Sql exact = Sql.of(
                "SELECT #? AS v FROM read_parquet(?, hive_partitioning = false, int96_as = 'struct')",
                Sql.number(index + 1),
                list);
        TypeName type = typeOf(exact);
        // An INT96 is a struct of a date and a time only in the exact reading.
        List<Leaves.Leaf> plainLeaves = Leaves.of("v", typeOf(plain));
        return Leaves.of("v", type).stream()
                .anyMatch(leaf -> test(leaf.type().name(), !plainLeaves.contains(leaf), calendar)
                        .filter(test -> !duck.queryApart(
                                        Sql.of(
                                                "SELECT 1 FROM (?) WHERE ? LIMIT 1",
                                                Leaves.values(exact, type, leaf),
                                                test),
                                        row -> true)
                                .isEmpty())
                        .isPresent());
    }

    private TypeName typeOf(Sql column) {
        return StatementParser.parseType(duck.queryApart(Sql.of("DESCRIBE ?", column), row -> row.getString(2))
                .get(0));
    }

    private static Optional<Sql> test(String type, boolean inInt96, WriterCalendar calendar) {
        boolean isDate = type.equals("DATE");
        if (inInt96 && !isDate) {
            return Optional.of(Sql.of("epoch_ns(v) % 1000 <> 0"));
        }
        boolean isLegacy = inInt96
                ? calendar.int96()
                : isDate ? calendar.dates() : type.startsWith("TIMESTAMP") && calendar.instants();
        long first = calendar.firstSureDay(isDate && !inInt96).toEpochDay();
        return isLegacy ? Optional.of(Sql.of("epoch(v) / 86400 < ?", Sql.number(first))) : Optional.empty();
    }
}
