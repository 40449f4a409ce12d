package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.types.Conversion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that the rows of a {@code TABLES BY} name. */
final class Routes {
    /** More than this is taken for the wrong column. */
    private static final int MOST = 1000;

    /** A table, and the ways in which the rows spell it. */
    record Route(TableLoader table, List<String> spellings) {}

    private final Identifier column;
    private final LoadContext context;
    private final Map<List<String>, Route> routes = new TreeMap<>(Comparator.comparing(List::toString));
    private final Map<String, String> unusable = new HashMap<>();

    /** The function fails for a name that is of no use. */
    Routes(Identifier column, SourceRows rows, Function<Name, TableLoader> loaders, LoadContext context) {
        this.column = column;
        this.context = context;
        List<List<@Nullable String>> names = rows.columns().isEmpty()
                ? List.of()
                : context.lookup()
                        .rows(rows.plan(
                                Sql.of(
                                        "SELECT DISTINCT ? AS route FROM (?) WHERE route IS NOT NULL ORDER BY 1 ASC LIMIT ?",
                                        route(rows),
                                        rows.query(),
                                        Sql.number(MOST + 1)),
                                context));
        if (names.size() > MOST) {
            throw new GrowlerException(
                            SqlState.INVALID_DATA,
                            "The column %s names more than %d tables".formatted(column.text(), MOST))
                    .at(column.offset());
        }
        names.forEach(row -> add(requireNonNull(row.get(0)), loaders));
    }

    Collection<Route> all() {
        return routes.values();
    }

    /** The other tables' rows, if the source itself says which they are. */
    Optional<FileReader.Unwanted> othersThan(Route route, SourceRows all) {
        List<String> path = all.column(column).origin();
        Set<String> others = Stream.concat(
                        routes.values().stream()
                                .filter(other -> !other.equals(route))
                                .flatMap(other -> other.spellings().stream()),
                        unusable.keySet().stream())
                .collect(Collectors.toSet());
        return path.isEmpty() || others.isEmpty()
                ? Optional.empty()
                : Optional.of(new FileReader.Unwanted(path, others));
    }

    /** A table's rows. The columns in which only other tables' rows have values are not its own. */
    SourceRows rowsOf(Route route, SourceRows all, Staging staging) {
        if (all.columns().isEmpty()) {
            return all;
        }
        SourceRows chosen = all.where(Sql.of("? IN (?)", route(all), Sql.list(route.spellings(), Sql::string)));
        Sql staged = Sql.of("FROM ?", Sql.name(staging.stage(chosen.plan(chosen.query(), context))));
        List<@Nullable String> counts = context.lookup()
                .rows(Sql.of(
                        "SELECT ?, count(*) FROM (?)",
                        Sql.list(all.columns(), each -> Sql.of("count(?)", each.sql())),
                        staged))
                .get(0);
        if ("0".equals(counts.get(all.columns().size()))) {
            // Its rows were all in files that it has had.
            return new SourceRows(staged, List.of(), MissingFields.NONE, false, all.provisional());
        }
        return new SourceRows(staged, all.columns(), all.gaps(), false, all.provisional())
                .withRole(
                        SourceRows.Role.PASSING,
                        each -> Names.match(each.name(), column.text())
                                || "0".equals(counts.get(all.columns().indexOf(each))));
    }

    /** The rows that no table takes, each with its problem, and with {@link CheckedRows#TEXT}. */
    Sql strays(SourceRows rows) {
        Sql route = rows.columns().isEmpty() ? Sql.string(null) : route(rows);
        var reasons = new ArrayList<>(List.of(Sql.of("WHEN ? IS NULL THEN 'it names no table'", route)));
        unusable.forEach((name, reason) ->
                reasons.add(Sql.of("WHEN ? = ? THEN ?", route, Sql.string(name), Sql.string(reason))));
        Sql reason = Sql.of("CASE ? END", Sql.join(" ", reasons));
        return Sql.of(
                "SELECT ?, ?, coalesce(?, ?) AS ?, CAST(to_json(?) AS VARCHAR) AS ? FROM (?) WHERE ? IS NOT NULL",
                Input.FILE,
                Input.LINE,
                Input.PROBLEM,
                Conversion.problem(Sql.string(column.text()), route, reason),
                Input.PROBLEM,
                rows.struct(),
                CheckedRows.TEXT,
                rows.query(),
                reason);
    }

    private void add(String spelling, Function<Name, TableLoader> loaders) {
        if (spelling.isBlank()) {
            unusable.put(spelling, "it names no table");
            return;
        }
        try {
            TableLoader table = loaders.apply(nameOf(spelling));
            routes.computeIfAbsent(Names.fold(Scope.path(table.id())), path -> new Route(table, new ArrayList<>()))
                    .spellings()
                    .add(spelling);
        } catch (GrowlerException e) {
            if (!e.state().code().startsWith("42") && e.state() != SqlState.UNKNOWN_SCHEMA) {
                throw e;
            }
            unusable.put(spelling, e.getMessage());
        }
    }

    /** Data is not SQL, so a part needs no quotes for a hyphen or a space. */
    private Name nameOf(String spelling) {
        Name name = spelling.contains("\"")
                ? Arguments.tableName(spelling, column.offset())
                : new Name(
                        Arrays.stream(spelling.split("\\.", -1))
                                .map(String::strip)
                                .toList(),
                        column.offset());
        if (name.parts().stream().anyMatch(part -> part.isEmpty() || part.indexOf('\0') >= 0)) {
            throw new GrowlerException(SqlState.INVALID_NAME, "it is not a table's name");
        }
        return name;
    }

    private Sql route(SourceRows rows) {
        return Sql.of("CAST(? AS VARCHAR)", rows.column(column).sql());
    }
}
