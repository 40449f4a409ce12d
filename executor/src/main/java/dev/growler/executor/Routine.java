package dev.growler.executor;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One form of a function.
 *
 * @param result its type; empty for one that gives a table
 */
public record Routine(String name, List<Column> parameters, Optional<DataType> result, Optional<String> description) {
    static List<Routine> all(Duck duck) {
        Sql query = Sql.of("""
                SELECT DISTINCT function_name, parameters, parameter_types, description,
                    CASE WHEN function_type NOT LIKE 'table%' THEN coalesce(return_type, 'ANY') END
                FROM duckdb_functions()
                WHERE function_type <> 'pragma' AND regexp_matches(function_name, '^[a-z]', 'i')
                ORDER BY ALL ASC
                """);
        return duck.queryApart(query, row -> {
            var names = (Object[]) row.getArray(2).getArray();
            var types = (Object[]) row.getArray(3).getArray();
            return new Routine(
                    row.getString(1),
                    IntStream.range(0, names.length)
                            .mapToObj(
                                    i -> new Column(String.valueOf(names[i]), type(i < types.length ? types[i] : null)))
                            .toList(),
                    Optional.ofNullable(row.getString(5)).map(Routine::type),
                    Optional.ofNullable(row.getString(4)));
        });
    }

    private static DataType type(@Nullable Object name) {
        return DataType.named(name == null ? "ANY" : name.toString());
    }
}
