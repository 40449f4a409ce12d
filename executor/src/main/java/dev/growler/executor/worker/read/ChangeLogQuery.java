package dev.growler.executor.worker.read;

import dev.growler.catalog.types.DuckRows;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ChangelogOperation;

/** The rows that each snapshot inserted and deleted. A row that only moved to another file is neither. */
final class ChangeLogQuery {
    private ChangeLogQuery() {}

    static Sql of(Source.ChangeLog log, Workspace workspace) {
        var queries = new ArrayList<>(List.of(DuckRows.none(log.schema())));
        for (int ordinal = 0; ordinal < log.steps().size(); ordinal++) {
            Source.Step step = log.steps().get(ordinal);
            Sql before = new ScanQuery(step.before(), workspace).all();
            Sql after = new ScanQuery(step.after(), workspace).all();
            Sql gone = missing(before, after, step);
            Sql come = missing(after, before, step);
            if (!step.before().files().isEmpty()) {
                queries.add(labelled(except(gone, come), ChangelogOperation.DELETE, ordinal, step));
                come = except(come, gone);
            }
            queries.add(labelled(come, ChangelogOperation.INSERT, ordinal, step));
        }
        return Sql.join(" UNION ALL ", queries);
    }

    /** The rows of one side that are not at the same address on the other. */
    private static Sql missing(Sql side, Sql other, Source.Step step) {
        return Sql.of(
                "SELECT ? FROM (?) AS side ANTI JOIN (SELECT ? FROM (?) WHERE ? < ?) AS other USING (?)",
                Sql.list(step.before().schema().columns(), column -> Sql.name(column.name())),
                side,
                RowAddress.KEY,
                other,
                RowAddress.FILE,
                Sql.number(step.shared()),
                RowAddress.KEY);
    }

    /** Rows are compared as bytes too, since to SQL the two zeros are equal, and under a collation so is other text. */
    private static Sql except(Sql rows, Sql others) {
        Sql side = Sql.name(RowAddress.HIDDEN + "_row");
        Sql exact = Sql.name(RowAddress.HIDDEN + "_exact");
        UnaryOperator<Sql> keyed =
                query -> Sql.of("SELECT *, encode(CAST(? AS VARCHAR)) AS ? FROM (?) AS ?", side, exact, query, side);
        return Sql.of("SELECT * EXCLUDE (?) FROM (? EXCEPT ALL ?)", exact, keyed.apply(rows), keyed.apply(others));
    }

    private static Sql labelled(Sql rows, ChangelogOperation operation, int ordinal, Source.Step step) {
        return Sql.of(
                "SELECT *, ?, ?, CAST(? AS BIGINT) FROM (?)",
                Sql.string(operation.name()),
                Sql.number(ordinal),
                Sql.number(step.snapshot()),
                rows);
    }
}
