package dev.growler.ingest.load;

import dev.growler.common.Sql;
import dev.growler.formats.source.Input;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives a table's names to the columns of files without a header, which a reader can only number. */
record PositionalNames(List<String> names) {

    List<String> rename(List<String> path) {
        return Stream.concat(Stream.of(nameOf(path.get(0))), path.stream().skip(1))
                .toList();
    }

    SourceRows rename(SourceRows rows) {
        if (names.isEmpty() || rows.columns().isEmpty()) {
            return rows;
        }
        Sql renamed =
                Sql.list(rows.columns(), column -> Sql.of("? AS ?", column.sql(), Sql.name(nameOf(column.name()))));
        return rows.with(
                Sql.of("SELECT ?, ? FROM (?)", renamed, Input.HIDDEN, rows.query()),
                rows.columns().stream()
                        .map(column -> column.named(nameOf(column.name())))
                        .toList());
    }

    private String nameOf(String numbered) {
        return IntStream.range(0, names.size())
                .filter(i -> numbered.equals("column" + (i + 1)))
                .mapToObj(names::get)
                .findFirst()
                .orElse(numbered);
    }
}
