package dev.growler.executor.input;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.input.value.Labels;
import dev.growler.planner.context.Probe;
import dev.growler.planner.load.Gaps;
import dev.growler.planner.load.Input;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts parts together by their columns' names. A value that the common type would change makes its row a problem. */
final class PartUnion {
    private static final String NOTHING = "\"NULL\"";

    private PartUnion() {}

    /** The rows come in the order of the files. */
    static Part of(List<Part> unordered, List<Path> files, Duck duck) {
        if (unordered.size() == 1) {
            return unordered.get(0);
        }
        List<Part> parts = ordered(unordered, files);
        return of(parts, files, columns(parts, duck));
    }

    static List<Part> ordered(List<Part> parts, List<Path> files) {
        var ranks = new HashMap<Path, Integer>();
        files.forEach(file -> ranks.put(file, ranks.size()));
        return parts.stream()
                .sorted(Comparator.comparing(
                        part -> ranks.getOrDefault(part.files().get(0), 0)))
                .toList();
    }

    /** The parts are in order. */
    static List<Probe.Column> columns(List<Part> parts, Duck duck) {
        return parts.stream()
                .flatMap(part -> part.columns().stream())
                .collect(Collectors.groupingBy(
                        column -> Labels.key(column.name()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(namesakes -> common(namesakes, duck))
                .toList();
    }

    /** The parts are in order, and may be only some of those that gave the columns. */
    static Part of(List<Part> parts, List<Path> files, List<Probe.Column> columns) {
        Gaps gaps = path -> parts.stream()
                .flatMap(part -> part.gaps().filesWithout(path).stream())
                .toList();
        Sql union = Sql.join(
                " UNION ALL ",
                parts.stream().map(part -> converted(part, columns)).toList());
        if (parts.stream().flatMap(part -> part.files().stream()).toList().equals(files)) {
            return new Part(files, union, columns, gaps);
        }
        Sql sorted = Sql.of(
                "SELECT source.* FROM (?) AS source JOIN (SELECT unnest(paths) AS path, generate_subscripts(paths, 1) AS rank"
                        + " FROM (SELECT [?] AS paths)) AS ranks ON source.? = ranks.path ORDER BY ranks.rank ASC, source.? ASC",
                union,
                Sql.list(files, file -> Sql.string(file.toString())),
                Input.FILE,
                Input.LINE);
        return new Part(files, sorted, columns, gaps);
    }

    private static Probe.Column common(List<Probe.Column> namesakes, Duck duck) {
        String name = namesakes.get(0).name();
        List<String> types = namesakes.stream()
                .map(Probe.Column::type)
                .filter(type -> !type.equals(NOTHING))
                .distinct()
                .toList();
        if (types.size() <= 1) {
            return new Probe.Column(name, types.isEmpty() ? NOTHING : types.get(0));
        }
        Sql union = Sql.join(
                " UNION ALL BY NAME ",
                types.stream()
                        .map(type -> Sql.of("SELECT CAST(NULL AS ?) AS value", Sql.printed(type)))
                        .toList());
        return new Probe.Column(
                name,
                duck.query(Sql.of("DESCRIBE (?)", union), row -> row.getString(2))
                        .get(0));
    }

    private static Sql converted(Part part, List<Probe.Column> columns) {
        Map<String, Probe.Column> own = part.columns().stream()
                .collect(Collectors.toMap(column -> Labels.key(column.name()), column -> column));
        var values = new ArrayList<Sql>();
        var problems = new ArrayList<>(List.of(Input.PROBLEM));
        for (Probe.Column column : columns) {
            Probe.Column source = own.get(Labels.key(column.name()));
            Sql value = source == null ? Sql.NULL : Sql.of("part.?", Sql.name(source.name()));
            Sql common = Sql.of("TRY_CAST(? AS ?)", value, storable(column));
            values.add(Sql.of("? AS ?", common, Sql.name(column.name())));
            if (source != null && !source.type().equals(column.type())) {
                Sql reason = Sql.string(
                        "it does not fit %s, which the column is in all files together".formatted(column.type()));
                problems.add(Sql.of(
                        "CASE WHEN TRY_CAST(? AS ?) IS DISTINCT FROM ? THEN ? END",
                        common,
                        storable(source),
                        value,
                        Input.problem(Sql.string(column.name()), Sql.of("CAST(? AS VARCHAR)", value), reason)));
            }
        }
        values.add(Sql.of("?, ?, coalesce(?) AS ?", Input.FILE, Input.LINE, Sql.list(problems), Input.PROBLEM));
        return Sql.of("SELECT ? FROM (?) AS part", Sql.list(values), part.query());
    }

    static Sql storable(Probe.Column column) {
        return Sql.printed(column.type().replaceAll(NOTHING + "(?! )", "VARCHAR"));
    }
}
