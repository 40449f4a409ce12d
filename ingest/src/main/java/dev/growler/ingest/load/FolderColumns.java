package dev.growler.ingest.load;

import dev.growler.catalog.storage.FoundFile;
import dev.growler.catalog.storage.PartitionFolder;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.define.SourceTypes;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.types.Conversion;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Gives rows the columns that folders such as {@code day=2024-01-31} stand for. A file's own column comes first. */
final class FolderColumns {
    private static final Sql TEXT = Sql.name(RowAddress.HIDDEN + "_folder");
    private static final TypeName VARCHAR = new TypeName.Simple("VARCHAR", List.of(), 0);

    /** @param values by the names of the files that lie in such a folder */
    private record Column(String name, Map<String, Optional<String>> values) {}

    private final List<String> files;
    private final Map<String, Column> columns = new LinkedHashMap<>();

    FolderColumns(List<FoundFile> found, LoadOptions.Shaping shaping) {
        this.files = found.stream().map(FoundFile::name).toList();
        UnaryOperator<String> naming = shaping.flatten().isPresent() ? SnakeCase::of : UnaryOperator.identity();
        for (FoundFile file : found) {
            for (PartitionFolder folder : file.folders().values()) {
                String name = naming.apply(folder.column());
                columns.computeIfAbsent(Names.fold(name), key -> new Column(name, new LinkedHashMap<>()))
                        .values()
                        .put(file.name(), folder.value());
            }
        }
        Stream.concat(shaping.idColumn().stream(), shaping.fileColumn().stream())
                .forEach(taken -> columns.remove(Names.fold(taken.text())));
    }

    /** Those of a table's columns that no folder gives. */
    List<String> others(List<String> stored) {
        return stored.stream()
                .filter(name -> !columns.containsKey(Names.fold(name)))
                .toList();
    }

    /** @param wanted the type that the table has for a column, if any */
    SourceRows addTo(SourceRows rows, Function<String, Optional<Type>> wanted) {
        SourceRows result = rows;
        for (Column column : rows.columns().isEmpty() ? List.<Column>of() : columns.values()) {
            result = add(column, result, wanted.apply(column.name()));
        }
        return result;
    }

    private SourceRows add(Column folder, SourceRows rows, Optional<Type> wanted) {
        // A field of the envelope is no column of the file, and so does not come first.
        Optional<SourceRows.Column> own =
                rows.find(folder.name()).filter(column -> column.role() != SourceRows.Role.OUTSIDE);
        List<String> path = own.map(SourceRows.Column::origin).orElse(List.of(RowAddress.HIDDEN + folder.name()));
        List<String> lacking = own.isPresent() ? rows.gaps().filesWithout(path) : files;
        var values = new LinkedHashMap<>(folder.values());
        values.keySet().retainAll(Set.copyOf(lacking));
        SourceRows.Role role = own.map(SourceRows.Column::role).orElse(SourceRows.Role.FOLDER);
        if (values.isEmpty()) {
            return rows.with(rows.query(), with(own.orElseThrow().as(role), rows));
        }
        Optional<Type> known = own.map(SourceRows.Column::type)
                .filter(type -> !SourceTypes.isNull(type))
                .flatMap(type ->
                        type instanceof TypeName.Simple simple ? SourceTypes.primitive(simple) : Optional.empty())
                .or(() -> wanted)
                .or(() -> FolderTypes.of(
                        values.values().stream().flatMap(Optional::stream).toList()));
        Type type = known.orElse(Types.StringType.get());
        values.replaceAll((file, value) -> value.filter(text -> !FolderTypes.isNull(text, type)));
        var column = new SourceRows.Column(
                own.map(SourceRows.Column::name).orElse(folder.name()),
                known.isPresent() ? StatementParser.parseType(DuckTypes.of(type).text()) : SourceTypes.NULL,
                role,
                path);
        List<String> without =
                lacking.stream().filter(file -> !values.containsKey(file)).toList();
        MissingFields others = rows.gaps();
        return new SourceRows(
                query(rows, column, own, type, values),
                with(column, rows),
                asked -> asked.equals(path) ? without : others.filesWithout(asked),
                rows.readsTables(),
                rows.provisional());
    }

    private Sql query(
            SourceRows rows,
            SourceRows.Column column,
            Optional<SourceRows.Column> own,
            Type type,
            Map<String, Optional<String>> values) {
        Conversion given = Conversion.of(TEXT, VARCHAR, type, column.name());
        Sql value = own.map(its -> Sql.of("coalesce(?, ?)", given.value(), DuckTypes.cast(its.sql(), type)))
                .orElse(given.value());
        var problems = new ArrayList<>(List.of(Input.PROBLEM));
        given.flaws()
                .forEach(flaw -> problems.add(Sql.of(
                        "CASE WHEN ? THEN ? END",
                        flaw.test(),
                        Conversion.problem(
                                Sql.string(column.name()),
                                TEXT,
                                Sql.string("its folder gives it, and " + flaw.reason())))));
        // An enum finds a file by its hash, and unlike a join it keeps the rows in their order.
        Sql text = Sql.of(
                "[?][CAST(enum_code(CAST(? AS ENUM(?))) AS BIGINT) + 1]",
                Sql.list(
                        files,
                        file -> Sql.string(
                                values.getOrDefault(file, Optional.empty()).orElse(null))),
                Input.FILE,
                Sql.list(files, Sql::string));
        return Sql.of(
                "SELECT ?, ?, ?, coalesce(?) AS ? FROM (SELECT *, ? AS ? FROM (?))",
                Sql.list(
                        with(column, rows),
                        each -> each.equals(column) ? Sql.of("? AS ?", value, each.sql()) : each.sql()),
                Input.FILE,
                Input.LINE,
                Sql.list(problems),
                Input.PROBLEM,
                text,
                TEXT,
                rows.query());
    }

    /** The columns with this one in the place of its namesake, or else at the end. */
    private static List<SourceRows.Column> with(SourceRows.Column column, SourceRows rows) {
        var all = new ArrayList<>(rows.columns());
        rows.find(column.name()).ifPresentOrElse(old -> all.set(all.indexOf(old), column), () -> all.add(column));
        return all;
    }
}
