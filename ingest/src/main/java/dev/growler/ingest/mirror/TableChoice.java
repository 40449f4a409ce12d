package dev.growler.ingest.mirror;

import static java.util.stream.Collectors.joining;

import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.ingest.load.OptionValues;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceTable;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The option {@code tables}: names, with or without their schemas, in which a star stands for any text. */
public record TableChoice(List<String> patterns) implements BiPredicate<String, String> {
    public static TableChoice of(OptionValues values) {
        return new TableChoice(split(values.texts("tables").orElse(List.of("*"))));
    }

    static List<String> split(List<String> lists) {
        return lists.stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(String::strip)
                .toList();
    }

    @Override
    public boolean test(String schema, String name) {
        return patterns.stream().anyMatch(pattern -> matches(pattern, schema, name));
    }

    /** The chosen tables as they are defined now. A star matches no view. */
    public List<SourceTable> in(Database database) {
        var named = new TableChoice(
                patterns.stream().filter(pattern -> !pattern.contains("*")).toList());
        return database.tables(this).stream()
                .filter(table -> !table.isView() || named.test(table.schema(), table.name()))
                .toList();
    }

    /** A pattern that matches nothing is most likely misspelt. */
    public void checkEachIsUsed(List<SourceTable> found, DatabaseAddress source) {
        for (String pattern : patterns) {
            if (found.stream().noneMatch(table -> matches(pattern, table.schema(), table.name()))) {
                throw source.failure(
                        SqlState.UNKNOWN_TABLE,
                        "no table matches '%s'. DISCOVER lists those that this user can see, and a view must be named without a star"
                                .formatted(pattern),
                        null);
            }
        }
    }

    static boolean matches(String pattern, String schema, String name) {
        String regex = Stream.of(Names.fold(pattern).split("\\*", -1))
                .map(Pattern::quote)
                .collect(joining(".*", "(?s)", ""));
        return Names.fold(pattern.contains(".") ? schema + "." + name : name).matches(regex);
    }
}
