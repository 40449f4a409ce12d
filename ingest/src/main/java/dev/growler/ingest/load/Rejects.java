package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Collects a load's bad rows, for the tables that keep them. */
final class Rejects {
    private final LoadOptions options;
    private final LoadContext context;
    private final Map<List<String>, List<Sql>> queries = new LinkedHashMap<>();
    private final Map<List<String>, Name> names = new HashMap<>();
    private Sql sample = Sql.EMPTY;
    private long bad;
    private long all;

    Rejects(LoadOptions options, LoadContext context) {
        this.options = options;
        this.context = context;
    }

    /**
     * Takes the bad rows of a query that is cheap to run, and gives their number.
     *
     * @param table where they were to go, if that is known
     * @param rows has the hidden columns of an {@link Input}, and {@link CheckedRows#TEXT}
     */
    long take(Optional<TableIdentifier> table, Sql rows) {
        List<@Nullable String> counts = context.lookup()
                .rows(Sql.of("SELECT count(?), count(*) FROM (?)", Input.PROBLEM, rows))
                .get(0);
        long found = Long.parseLong(requireNonNull(counts.get(0)));
        bad += found;
        all += Long.parseLong(requireNonNull(counts.get(1)));
        if (found > 0) {
            sample = rows;
            Name keeper = keeperOf(table);
            names.putIfAbsent(Names.fold(keeper.parts()), keeper);
            queries.computeIfAbsent(Names.fold(keeper.parts()), name -> new ArrayList<>())
                    .add(Sql.of(
                            """
                    SELECT ? AS table_name, ? AS file, ? AS line, ?.name AS column_name, ?.value AS value, ?.reason AS reason,
                    CASE WHEN ?.name IS NULL THEN ?.value ELSE ? END AS row_text, ? AS load_id, now() AS rejected_at
                    FROM (?) WHERE ? IS NOT NULL
                    """,
                            Sql.string(table.map(TableIdentifier::toString).orElse(null)),
                            Input.FILE,
                            Input.LINE,
                            Input.PROBLEM,
                            Input.PROBLEM,
                            Input.PROBLEM,
                            Input.PROBLEM,
                            Input.PROBLEM,
                            CheckedRows.TEXT,
                            Sql.string(options.loadId()
                                    .or(() -> options.shaping()
                                            .idColumn()
                                            .map(column -> options.shaping().id()))
                                    .orElse(null)),
                            rows,
                            Input.PROBLEM));
        }
        return found;
    }

    /** For a table that the load would otherwise empty, though other tables' rows may be good. */
    void checkAnyGood(Sql rows) {
        if (context.lookup()
                .rows(Sql.of("SELECT 1 FROM (?) WHERE ? IS NULL LIMIT 1", rows, Input.PROBLEM))
                .isEmpty()) {
            failOnFirst(rows, ", as every row is bad");
        }
    }

    private void failOnFirst(Sql rows, String advice) {
        context.lookup().rows(Sql.of("SELECT count(*) FROM (?)", CheckedRows.failOnProblem(rows, options, advice)));
    }

    /** Fails if too many of the rows taken since the last check were bad, and shows one of them. A topic's batch may well be one bad message. */
    void checkLimits() {
        long most = options.rejecting().map(LoadOptions.Rejecting::most).orElse(0L);
        if (bad > most || (bad > 0 && bad == all && options.topics().isEmpty())) {
            String advice = bad > most
                    ? ", as %d rows are bad and max_rejects is %d".formatted(bad, most)
                    : ", as every row is bad";
            failOnFirst(sample, advice);
        }
        bad = 0;
        all = 0;
    }

    /** The rows for each table of rejects. */
    Map<Name, SourceRows> rows() {
        var rows = new LinkedHashMap<Name, SourceRows>();
        queries.forEach((name, parts) ->
                rows.put(requireNonNull(names.get(name)), SourceRows.of(Sql.join(" UNION ALL ", parts), context)));
        return rows;
    }

    Name keeperOf(Optional<TableIdentifier> table) {
        return options.rejecting().orElseThrow().table().orElseGet(() -> {
            TableIdentifier id = table.orElseThrow(() -> new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "With TABLES BY, on_error = 'reject' needs a rejects_table"));
            return new Name(Scope.path(TableIdentifier.of(id.namespace(), id.name() + "_rejects")), 0);
        });
    }
}
