package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.executor.check.TableCheck;
import dev.growler.parser.ast.AllTables;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Optimize;
import dev.growler.parser.ast.Vacuum;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.report.Report;
import dev.growler.planner.retention.RetentionPlanner;
import dev.growler.planner.upkeep.CompactionPlanner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Runs OPTIMIZE, VACUUM or CHECK on each of many tables, as a statement of its own, and goes on past those that fail. */
public record AllTablesHandler(AllTables statement) implements Handler {
    private static final int FAILURES_SHOWN = 10;

    @Override
    public String tag() {
        return statement.action().name();
    }

    @Override
    public Operation plan(Attempt attempt) {
        throw new GrowlerException(
                SqlState.NOT_SUPPORTED, "EXPLAIN of %s ALL TABLES is not supported: name one table".formatted(tag()));
    }

    @Override
    public Result execute(StatementContext context) {
        boolean checks = statement.action() == AllTables.Action.CHECK;
        if (checks) {
            context.session().catalogConnection().forget();
        }
        List<TableIdentifier> tables = context.run(attempt -> attempt.edits()
                .tablesBelow(statement
                        .schema()
                        .map(attempt.context().scope()::schema)
                        .orElse(Namespace.empty())));
        Report checked = TableCheck.emptyReport();
        var notices = new ArrayList<String>();
        var failures = new LinkedHashMap<TableIdentifier, GrowlerException>();
        for (TableIdentifier table : tables) {
            try {
                if (checks) {
                    checked.addAll(context.run(attempt -> TableCheck.run(
                            attempt.context().scope().load(table),
                            attempt.workspace().duck(),
                            attempt.work().jobRunner(),
                            attempt.context().lookup())));
                } else {
                    notices.addAll(context.run(attempt -> maintain(table, attempt)));
                }
            } catch (GrowlerException e) {
                context.session().duck().checkCancelled();
                failures.put(table, e);
            }
        }
        if (!failures.isEmpty()) {
            throw failure(failures, tables.size());
        }
        return checks ? context.report(checked.query()) : Result.DONE.with(notices);
    }

    private List<String> maintain(TableIdentifier table, Attempt attempt) {
        var name = new Name(Scope.path(table), 0);
        if (statement.action() == AllTables.Action.VACUUM) {
            return attempt.operation(RetentionPlanner.vacuum(new Vacuum(name, statement.retain()), attempt.context()))
                    .run()
                    .notices();
        }
        Plan plan = CompactionPlanner.plan(new Optimize(name, Optional.empty(), List.of()), attempt.context());
        return attempt.operation(plan).run().notices().stream()
                .map(notice -> table + ": " + notice)
                .toList();
    }

    private GrowlerException failure(Map<TableIdentifier, GrowlerException> failures, int tables) {
        GrowlerException first = failures.values().iterator().next();
        String reasons = failures.entrySet().stream()
                .limit(FAILURES_SHOWN)
                .map(failure ->
                        "\n" + failure.getKey() + ": " + failure.getValue().getMessage())
                .collect(Collectors.joining());
        return new GrowlerException(
                first.state(),
                "%s failed for %d of %s, and did the others:%s"
                        .formatted(tag(), failures.size(), Words.count(tables, "table"), reasons),
                first);
    }
}
