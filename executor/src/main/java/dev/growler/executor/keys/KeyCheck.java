package dev.growler.executor.keys;

import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Holds the files that a statement has added against one key. It opens only those of the table's files that may have their keys. */
public final class KeyCheck {
    private static final String STAGED = RowAddress.HIDDEN + "_new_keys";

    private final Constraint key;
    private final KeyQueries queries;
    private final Scan added;
    private final PlanContext context;
    private final KeyBounds bounds;
    private Expression filter;

    public KeyCheck(Constraint key, TableVersion table, List<DataFile> files, PlanContext context) {
        this.key = key;
        this.queries = new KeyQueries(key, TableRules.of(table.metadata()));
        this.added = ScanPlanner.of(table, List.of(), false).whole(files).narrowedTo(key.columns());
        this.context = context;
        this.bounds = KeyBounds.of(key, table.schema(), files);
        this.filter = bounds.filter();
    }

    /** Fails if a new row has the key of another, or of a row in the other files of this version of the table. */
    public void checkNew(TableVersion table) {
        findRepeat(others(table)).ifPresent(values -> {
            throw queries.violation(added.table(), values, "");
        });
    }

    /** For files that hold changed or copied rows too. A key that was as frequent before is not the statement's fault. */
    public void checkChanged(TableVersion before, TableVersion after) {
        Optional<Scan> others = others(after);
        findRepeat(others)
                .flatMap(any -> ask(
                        queries.increased(name("added"), others.map(scan -> name("others")), name("earlier")),
                        others,
                        Optional.of(matching(before))))
                .ifPresent(values -> {
                    throw queries.violation(added.table(), values, "");
                });
    }

    /**
     * What the commit must check if another writer has been quicker.
     *
     * @param isFinal whether a shared key is a violation, and not a reason to run the statement again
     */
    public TableChange againstRivals(TableVersion table, String branch, boolean isFinal) {
        return new RivalKeys(table, branch, queries, added, filter, isFinal);
    }

    private Optional<String> findRepeat(Optional<Scan> others) {
        boolean isOneRow = added.files().stream()
                        .mapToLong(task -> task.file().recordCount())
                        .sum()
                <= 1;
        return others.isEmpty() && isOneRow
                ? Optional.empty()
                : ask(queries.repeated(name("added"), others.map(scan -> name("others"))), others, Optional.empty());
    }

    /** The new files' bounds rule out all others when keys rise. Only otherwise are the keys themselves read for that. */
    private Optional<Scan> others(TableVersion table) {
        Scan others = withoutAdded(matching(table));
        if (!others.files().isEmpty() && !bounds.isOneKey()) {
            context.analyzer()
                    .defineTable(STAGED, new Read(queries.keysOf(name("added")), List.of(view("added", added))));
            filter = Expressions.and(
                    filter, context.reads().keyFilter(table.schema(), key.columns(), STAGED, queries.parts()));
            others = withoutAdded(matching(table));
        }
        return Optional.of(others).filter(scan -> !scan.files().isEmpty());
    }

    private Scan matching(TableVersion table) {
        return ScanPlanner.probe(table, context.settings().pruning() ? filter : Expressions.alwaysTrue())
                .narrowedTo(key.columns());
    }

    /** A table can hold one file twice, so each new file stands for only one entry. */
    private Scan withoutAdded(Scan scan) {
        var own = new HashSet<String>();
        added.files().forEach(task -> own.add(task.file().location()));
        return scan.with(scan.files().stream()
                .filter(task -> !own.remove(task.file().location()))
                .toList());
    }

    private Optional<String> ask(Sql query, Optional<Scan> others, Optional<Scan> earlier) {
        var views = new ArrayList<>(List.of(view("added", added)));
        others.ifPresent(scan -> views.add(view("others", scan)));
        earlier.ifPresent(scan -> views.add(view("earlier", scan)));
        return context.lookup().rows(new Read(query, views)).stream()
                .findFirst()
                .map(row -> row.get(0));
    }

    private static Read.View view(String role, Scan rows) {
        return new Read.View(List.of("temp", "main", RowAddress.HIDDEN + "_" + role), rows);
    }

    private static Sql name(String role) {
        return Sql.name(RowAddress.HIDDEN + "_" + role);
    }
}
