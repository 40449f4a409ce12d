package dev.growler.executor.worker.read;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.growler.common.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scans of Parquet files that take nothing from a file's name, and trust no bound to rule out NaN. */
public final class ParquetFiles {
    private ParquetFiles() {}

    public static Sql scan(List<Path> files) {
        return Sql.of("read_parquet(?, hive_partitioning = false, can_have_nan = true)", list(files));
    }

    /** A plain string would be a glob, and {@code a[1].parquet} would read {@code a1.parquet}. */
    public static Sql list(List<Path> files) {
        // DuckDB parses and binds one constant much faster than a struct for each file.
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        files.forEach(file -> list.addObject().put("filename", file.toString()));
        // The macro of the same name, which checks the depth, takes milliseconds to bind.
        return Sql.of(
                "system.main.from_json(?, ?)",
                Sql.string(list.toString()),
                Sql.string("[{\"filename\": \"VARCHAR\"}]"));
    }

    /** An expression for whichever of the values belongs to the row's file. */
    static Sql perFile(List<Sql> values) {
        boolean same = values.stream().map(Sql::text).distinct().count() == 1;
        return same ? values.get(0) : Sql.of("[?][CAST(file_index AS BIGINT) + 1]", Sql.list(values));
    }

    static <T> Sql numberPerFile(List<T> files, Function<T, @Nullable Number> numberOf) {
        List<Optional<Long>> numbers = files.stream()
                .map(file -> Optional.ofNullable(numberOf.apply(file)).map(Number::longValue))
                .toList();
        Optional<Long> first = numbers.get(0);
        if (numbers.stream().allMatch(first::equals)) {
            return Sql.of("CAST(? AS BIGINT)", first.map(Sql::number).orElse(Sql.NULL));
        }
        // A look-up in a list for every row slows a scan down by a tenth.
        Sql index = Sql.of("CAST(file_index AS BIGINT)");
        if (IntStream.range(0, numbers.size()).allMatch(i -> numbers.get(i).equals(first.map(number -> number + i)))) {
            return first.orElseThrow() == 0 ? index : Sql.of("(? + ?)", index, Sql.number(first.orElseThrow()));
        }
        return Sql.of("?[? + 1]", numbers(files, numberOf), index);
    }

    /** A list of BIGINTs. DuckDB parses and binds it as one constant, which is much faster than a literal for each. */
    static <T> Sql numbers(List<T> items, Function<T, @Nullable Number> numberOf) {
        String text = items.stream()
                .map(item -> Objects.toString(numberOf.apply(item), "NULL"))
                .collect(Collectors.joining(",", "[", "]"));
        return Sql.of("CAST(? AS BIGINT[])", Sql.string(text));
    }
}
