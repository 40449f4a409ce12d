package dev.growler.planner.upkeep;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Call;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ChangeLogPlanner;
import dev.growler.planner.read.Contents;
import dev.growler.planner.report.Report;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.Snapshots;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;

/** Spark's {@code create_changelog_view}, which keeps the rows of {@code table_changes} in a temporary table. */
final class ChangelogViewPlanner {
    private static final String OPTIONS = "options";
    private static final Set<String> KNOWN =
            Set.of("start-snapshot-id", "end-snapshot-id", "start-timestamp", "end-timestamp");

    private ChangelogViewPlanner() {}

    static Plan plan(Call call, PlanContext context) {
        var arguments = Arguments.of(
                call,
                context,
                "table",
                "changelog_view",
                OPTIONS,
                "compute_updates",
                "identifier_columns",
                "net_changes");
        TableVersion table = context.scope().table(arguments.table("table"));
        String name = arguments.text("changelog_view").orElse(table.id().name() + "_changes");
        Map<String, String> options = arguments.map(OPTIONS);
        options.forEach((key, value) -> {
            if (!KNOWN.contains(key) || !value.matches("-?\\d{1,19}")) {
                throw arguments.invalid(
                        OPTIONS, "it takes whole numbers for " + String.join(", ", new TreeSet<>(KNOWN)));
            }
        });
        TableVersion end = version(table, "end", options, arguments).orElse(table);
        Snapshot start = version(table, "start", options, arguments)
                .map(TableVersion::snapshot)
                .orElse(null);
        Sql changes = Sql.of(
                "FROM ?",
                context.reads()
                        .hidden(new Contents.Computed(ChangeLogPlanner.plan(end, start)))
                        .name());
        List<String> key = arguments.texts("identifier_columns");
        boolean isNet = arguments.flag("net_changes").orElse(false);
        if (arguments.flag("compute_updates").orElse(!key.isEmpty())) {
            if (isNet) {
                throw arguments.invalid("net_changes", "it does not go with compute_updates");
            }
            changes = withUpdates(
                    changes, key.isEmpty() ? List.copyOf(end.schema().identifierFieldNames()) : key, arguments);
        } else if (isNet) {
            changes = net(changes, end.schema());
        }
        return new Report(Report.text("changelog_view"))
                .add(name)
                .after(new Plan.Command(
                        context.reads().plan(Sql.of("CREATE OR REPLACE TEMP TABLE ? AS ?", Sql.name(name), changes))));
    }

    /** At a time before the first snapshot, the table has no rows. */
    private static Optional<TableVersion> version(
            TableVersion table, String side, Map<String, String> options, Arguments arguments) {
        String id = options.get(side + "-snapshot-id");
        String time = options.get(side + "-timestamp");
        if (id != null && time != null) {
            throw arguments.invalid(OPTIONS, "give either %s-snapshot-id or %1$s-timestamp".formatted(side));
        }
        if (time == null) {
            return Optional.ofNullable(id).map(given -> Snapshots.atVersion(table, given));
        }
        Long found = SnapshotUtil.nullableSnapshotIdAsOfTime(
                table.history(),
                new BigInteger(time).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue());
        return Optional.of(found == null ? table.withSnapshot(null) : table.at(Snapshots.byId(table, found)));
    }

    /** A snapshot that has deleted a key's row and inserted one has updated it. */
    private static Sql withUpdates(Sql changes, List<String> key, Arguments arguments) {
        if (key.isEmpty()) {
            throw arguments.invalid("compute_updates", "the table has no primary key, so give identifier_columns");
        }
        return Sql.of(
                """
        SELECT * REPLACE (CASE
            WHEN count(DISTINCT _change_type) OVER same = 1 THEN _change_type
            WHEN count(*) OVER same > 2 THEN ?
            WHEN _change_type = 'DELETE' THEN 'UPDATE_BEFORE' ELSE 'UPDATE_AFTER' END AS _change_type)
        FROM (?) WINDOW same AS (PARTITION BY _change_ordinal, ?)
        """,
                RaisedError.raise(
                        SqlState.CARDINALITY_VIOLATION,
                        0,
                        Sql.string("Cannot compute updates: several rows have the same identifier columns")),
                changes,
                Sql.list(key, column -> Sql.name(column)));
    }

    /** Of equal rows, the latest changes that no opposite change cancels. */
    private static Sql net(Sql changes, Schema schema) {
        Sql row = Sql.list(schema.columns(), column -> Sql.name(column.name()));
        return Sql.of("""
        FROM (?) QUALIFY row_number() OVER (PARTITION BY ?, _change_type ORDER BY _change_ordinal DESC)
            <= 2 * count(*) OVER (PARTITION BY ?, _change_type) - count(*) OVER (PARTITION BY ?)
        """, changes, row, row, row);
    }
}
