package dev.growler.executor.worker.read;

import dev.growler.common.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Scans of Parquet files that take nothing from a file's name, and trust no bound to rule out NaN. */
public final class ParquetFiles {
    private ParquetFiles() {}

    public static Sql scan(List<Path> files) {
        return Sql.of("read_parquet(?, hive_partitioning = false, can_have_nan = true)", list(files));
    }

    /** A plain string would be a glob, and {@code a[1].parquet} would read {@code a1.parquet}. */
    static Sql list(List<Path> files) {
        return Sql.of("[?]", Sql.list(files, file -> Sql.of("{filename: ?}", Sql.string(file.toString()))));
    }

    /** An expression for whichever of the values belongs to the row's file. */
    static Sql perFile(List<Sql> values) {
        boolean same = values.stream().map(Sql::text).distinct().count() == 1;
        return same ? values.get(0) : Sql.of("[?][CAST(file_index AS BIGINT) + 1]", Sql.list(values));
    }

    static <T> Sql numberPerFile(List<T> files, Function<T, @Nullable Number> numberOf) {
        List<Sql> numbers = files.stream()
                .map(file -> {
                    Number number = numberOf.apply(file);
                    return number == null ? Sql.NULL : Sql.number(number.longValue());
                })
                .toList();
        return Sql.of("CAST(? AS BIGINT)", perFile(numbers));
    }
}
