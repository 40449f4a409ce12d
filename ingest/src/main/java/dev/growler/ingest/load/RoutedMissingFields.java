package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The fields that one table's rows lack in a routed upsert. A JSON file has a field if any of its rows does, but another
 * table's rows must not count, or this table's stored values would be set to NULL.
 */
final class RoutedMissingFields {
    private final SourceRows rows;
    private final LoadContext context;

    /** The columns that come from each of the row's fields. A flattened one gives several. */
    private final Map<List<String>, List<SourceRows.Column>> fields;

    /** @param rows the table's own, which have been staged */
    RoutedMissingFields(SourceRows rows, Schema stored, int envelopeDepth, LoadContext context) {
        this.rows = rows;
        this.context = context;
        this.fields = rows.columns().stream()
                .filter(column -> column.origin().size() > envelopeDepth && column.role() != SourceRows.Role.OUTSIDE)
                .collect(Collectors.groupingBy(
                        column -> List.copyOf(column.origin().subList(0, envelopeDepth + 1)),
                        HashMap::new,
                        Collectors.toList()));
        fields.values()
                .removeIf(columns ->
                        columns.stream().allMatch(column -> stored.caseInsensitiveFindField(column.name()) == null));
    }

    /** The rows with their true gaps. The function gives the JSON keys for a path of names. */
    SourceRows find(LoadSource origin, FileOptions options, UnaryOperator<List<String>> keysOf) {
        var lacking = new HashMap<List<String>, Set<String>>();
        withoutValues().forEach((file, paths) -> {
            Map<List<String>, FileReader.Presence> found = context.reader()
                    .presence(
                            origin.pathOf(file),
                            options,
                            paths.stream().map(keysOf).collect(Collectors.toSet()),
                            () -> rowsByLine(file));
            for (List<String> path : paths) {
                FileReader.Presence presence = found.get(keysOf.apply(path));
                if (presence == FileReader.Presence.UNKNOWN) {
                    throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot tell whose %s is null in %s, as one line holds rows of several tables. Give each row a line, or load each table by itself"
                                    .formatted(String.join(".", path), file));
                } else if (presence == FileReader.Presence.ABSENT) {
                    lacking.computeIfAbsent(
                                    path, key -> new HashSet<>(rows.gaps().filesWithout(path)))
                            .add(file);
                }
            }
        });
        MissingFields others = rows.gaps();
        MissingFields gaps =
                path -> lacking.containsKey(path) ? List.copyOf(lacking.get(path)) : others.filesWithout(path);
        return new SourceRows(rows.query(), rows.columns(), gaps, rows.readsTables(), rows.provisional());
    }

    /** By file, the fields that are NULL in all of the table's rows. */
    private Map<String, List<List<String>>> withoutValues() {
        List<List<String>> paths = List.copyOf(fields.keySet());
        var empty = new HashMap<String, List<List<String>>>();
        if (paths.isEmpty()) {
            return empty;
        }
        Sql counts = Sql.list(
                paths,
                path -> Sql.of(
                        "greatest(?)",
                        Sql.list(requireNonNull(fields.get(path)), column -> Sql.of("count(?)", column.sql()))));
        for (List<@Nullable String> row : context.lookup()
                .rows(Sql.of(
                        "SELECT ?, ? FROM (?) WHERE ? IS NOT NULL GROUP BY 1",
                        Input.FILE,
                        counts,
                        rows.query(),
                        Input.FILE))) {
            for (int i = 0; i < paths.size(); i++) {
                if ("0".equals(row.get(i + 1))) {
                    empty.computeIfAbsent(requireNonNull(row.get(0)), file -> new ArrayList<>())
                            .add(paths.get(i));
                }
            }
        }
        return empty;
    }

    private Map<Long, Integer> rowsByLine(String file) {
        if (rows.provisional()) {
            // A quick reading has no lines, so it fails, and a careful one follows.
            throw new GrowlerException(SqlState.INVALID_DATA, "Cannot tell which fields each table's rows have");
        }
        return context
                .lookup()
                .rows(Sql.of(
                        "SELECT ?, count(*) FROM (?) WHERE ? = ? GROUP BY 1",
                        Input.LINE,
                        rows.query(),
                        Input.FILE,
                        Sql.string(file)))
                .stream()
                .collect(Collectors.toMap(
                        row -> Long.valueOf(requireNonNull(row.get(0))),
                        row -> Integer.valueOf(requireNonNull(row.get(1)))));
    }
}
