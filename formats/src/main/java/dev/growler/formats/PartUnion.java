package dev.growler.formats;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.formats.value.Labels;
import dev.growler.parser.StatementParser;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.define.SourceTypes;
import dev.growler.planner.types.Conversion;
import dev.growler.planner.types.Leaves;
import dev.growler.planner.types.Recoding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Puts parts together by their columns' names. A value that the common type would change makes its row a problem. */
final class PartUnion {
    private static final String NOTHING = "\"NULL\"";

    private PartUnion() {}

    /** The rows come in the order of the files. */
    static FileGroupRows of(List<FileGroupRows> unordered, List<Path> files, FileReader.Wanted wanted, Duck duck) {
        if (unordered.size() == 1) {
            return unordered.get(0);
        }
        List<FileGroupRows> parts = ordered(unordered, files);
        return of(parts, files, columns(parts, wanted, duck));
    }

    static List<FileGroupRows> ordered(List<FileGroupRows> parts, List<Path> files) {
        var ranks = new HashMap<Path, Integer>();
        files.forEach(file -> ranks.put(file, ranks.size()));
        return parts.stream()
                .sorted(Comparator.comparing(
                        part -> ranks.getOrDefault(part.files().get(0), 0)))
                .toList();
    }

    /** The parts are in order. */
    static List<Analyzer.Column> columns(List<FileGroupRows> parts, FileReader.Wanted wanted, Duck duck) {
        return parts.stream()
                .flatMap(part -> part.columns().stream())
                .collect(Collectors.groupingBy(
                        column -> Labels.key(column.name()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(namesakes -> common(namesakes, wanted, duck))
                .toList();
    }

    /** The parts are in order, and may be only some of those that gave the columns. */
    static FileGroupRows of(List<FileGroupRows> parts, List<Path> files, List<Analyzer.Column> columns) {
        MissingFields gaps = path -> parts.stream()
                .flatMap(part -> part.gaps().filesWithout(path).stream())
                .toList();
        Sql union = Sql.join(
                " UNION ALL ",
                parts.stream().map(part -> converted(part, columns)).toList());
        if (parts.stream().flatMap(part -> part.files().stream()).toList().equals(files)) {
            return new FileGroupRows(files, union, columns, gaps);
        }
        Sql sorted = Sql.of(
                "SELECT source.* FROM (?) AS source JOIN (SELECT unnest(paths) AS path, generate_subscripts(paths, 1) AS rank"
                        + " FROM (SELECT [?] AS paths)) AS ranks ON source.? = ranks.path ORDER BY ranks.rank ASC, source.? ASC",
                union,
                Sql.list(files, file -> Sql.string(file.toString())),
                Input.FILE,
                Input.LINE);
        return new FileGroupRows(files, sorted, columns, gaps);
    }

    private static Analyzer.Column common(List<Analyzer.Column> namesakes, FileReader.Wanted wanted, Duck duck) {
        String name = namesakes.get(0).name();
        List<String> types = namesakes.stream()
                .map(Analyzer.Column::type)
                .filter(type -> !type.equals(NOTHING))
                .distinct()
                .toList();
        if (types.size() <= 1) {
            return new Analyzer.Column(name, types.isEmpty() ? NOTHING : types.get(0));
        }
        Map<List<String>, Type> timestamps = timestampsOf(name, types, wanted);
        Sql union = Sql.join(
                " UNION ALL BY NAME ",
                types.stream().map(type -> standIn(name, type, timestamps)).toList());
        return new Analyzer.Column(name, duck.describe(union).get(0).type());
    }

    /**
     * The type of each field that holds instants in some files and local times in others. It follows the table's
     * column, so that each value is stored as it would be if its file were loaded alone.
     */
    private static Map<List<String>, Type> timestampsOf(String column, List<String> types, FileReader.Wanted wanted) {
        var given = new HashMap<List<String>, List<Type>>();
        var mixed = new HashMap<List<String>, Type>();
        for (String type : types) {
            for (Leaves.Leaf leaf : Leaves.of(column, StatementParser.parseType(type))) {
                List<Type> seen = given.computeIfAbsent(Names.fold(leaf.path()), path -> new ArrayList<>());
                SourceTypes.primitive(leaf.type()).filter(PartUnion::hasDate).ifPresent(seen::add);
                if (seen.stream().map(DuckTypes::isZoned).distinct().count() > 1) {
                    mixed.put(Names.fold(leaf.path()), covering(seen, leaf.path(), wanted));
                }
            }
        }
        return mixed;
    }

    private static boolean hasDate(Type type) {
        return switch (type.typeId()) {
            case DATE, TIMESTAMP, TIMESTAMP_NANO -> true;
            default -> false;
        };
    }

    private static Type covering(List<Type> timestamps, List<String> path, FileReader.Wanted wanted) {
        Type text = Types.StringType.get();
        if (IntStream.rangeClosed(1, path.size())
                .anyMatch(length -> wanted.typeOf(path.subList(0, length)).equals(Optional.of(text)))) {
            return text;
        }
        boolean zoned = wanted.typeOf(path)
                .map(target -> !hasDate(target) || DuckTypes.isZoned(target))
                .orElse(true);
        if (timestamps.stream().anyMatch(type -> type.typeId() == Type.TypeID.TIMESTAMP_NANO)) {
            return zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
        }
        return zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
    }

    /** A query of one value of the type, but with these types for its dates and timestamps. */
    private static Sql standIn(String column, String type, Map<List<String>, Type> timestamps) {
        Conversion retyped = Leaves.rewrite(
                Sql.name("given"),
                column,
                StatementParser.parseType(type),
                (leaf, value) -> Conversion.flawless(SourceTypes.primitive(leaf.type())
                        .filter(PartUnion::hasDate)
                        .map(own -> timestamps.get(Names.fold(leaf.path())))
                        .map(common -> DuckTypes.cast(value, common))
                        .orElse(value)));
        return Sql.of("SELECT ? AS value FROM (SELECT CAST(NULL AS ?) AS given)", retyped.value(), Sql.printed(type));
    }

    private static Sql converted(FileGroupRows part, List<Analyzer.Column> columns) {
        Map<String, Analyzer.Column> own = part.columns().stream()
                .collect(Collectors.toMap(column -> Labels.key(column.name()), column -> column));
        var values = new ArrayList<Sql>();
        var problems = new ArrayList<>(List.of(Input.PROBLEM));
        for (Analyzer.Column column : columns) {
            Analyzer.Column source = own.get(Labels.key(column.name()));
            Sql value = source == null ? Sql.NULL : Sql.of("part.?", Sql.name(source.name()));
            Conversion common = source == null || source.type().equals(column.type())
                    ? Conversion.flawless(Sql.of("TRY_CAST(? AS ?)", value, storable(column)))
                    : widened(value, source, column);
            values.add(Sql.of("? AS ?", common.value(), Sql.name(column.name())));
            problems.addAll(common.problems(column.name(), value));
        }
        values.add(Sql.of("?, ?, coalesce(?) AS ?", Input.FILE, Input.LINE, Sql.list(problems), Input.PROBLEM));
        return Sql.of("SELECT ? FROM (?) AS part", Sql.list(values), part.query());
    }

    private static Conversion widened(Sql value, Analyzer.Column source, Analyzer.Column column) {
        var targets = new HashMap<List<String>, Type>();
        for (Leaves.Leaf leaf : Leaves.of(column.name(), StatementParser.parseType(column.type()))) {
            SourceTypes.primitive(leaf.type()).ifPresent(type -> targets.put(Names.fold(leaf.path()), type));
        }
        Conversion recoded = Leaves.rewrite(
                value,
                column.name(),
                StatementParser.parseType(source.type()),
                (leaf, inner) -> SourceTypes.primitive(leaf.type())
                        .flatMap(own -> Optional.ofNullable(targets.get(Names.fold(leaf.path())))
                                .flatMap(target -> Recoding.of(inner, own, target, leaf.subject())))
                        .map(Recoding::conversion)
                        .orElseGet(() -> Conversion.flawless(inner)));
        return recoded.then(own -> {
            Sql common = Sql.of("TRY_CAST(? AS ?)", own, storable(column));
            Sql back = recoded.leavesAlone(value)
                    ? Sql.of("TRY_CAST(? AS ?)", common, storable(source))
                    : Sql.of("try(cast_to_type(?, ?))", common, own);
            return new Conversion(
                    common,
                    List.of(new Conversion.Flaw(
                            Sql.of("? IS DISTINCT FROM ?", back, own),
                            "it does not fit %s, which the column is in all files together".formatted(column.type()))));
        });
    }

    static Sql storable(Analyzer.Column column) {
        return Sql.printed(column.type().replaceAll(NOTHING + "(?! )", "VARCHAR"));
    }
}
