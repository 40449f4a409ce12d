package dev.growler.executor;

import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.common.GrowlerException;
import dev.growler.common.Secrets;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckErrors;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.duck.ResourceLimits;
import dev.growler.executor.duck.StagedParameters;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.input.SourceFiles;
import dev.growler.executor.work.DataWork;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.Planner;
import dev.growler.planner.change.Batches;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.load.TopicReader;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.PlanReads;
import dev.growler.planner.read.PlanObserver;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.statement.PlanContext;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One try at a statement: it is planned against the tables as they are now, and run. */
final class Attempt {
    /** The try has failed in a shortcut. Without shortcuts, another will succeed or tell the real error. */
    static final class ShortcutFailed extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    interface Question<T> {
        T ask(Plan plan, DataWork work, Duck duck);
    }

    /** The failures that say nothing of how a file was read. */
    private static final Set<SqlState> FINAL = Set.of(
            SqlState.CANCELLED, SqlState.CONFLICT, SqlState.READ_ONLY, SqlState.NOT_READY, SqlState.CLUSTER_FAILED);

    private final SessionState session;
    private final Edits edits;
    private final Workspace workspace;
    private final SourceFiles files;
    private final DataWork work;
    private final DuckProbe probe;
    private final TableWrites writes;
    private final boolean shortcuts;
    private final Loads loads;

    /** The shortcuts are to stream a query's rows, to fetch only some columns, and to read files without knowing all of them first. */
    Attempt(SessionState session, Edits edits, Workspace workspace, TopicReader topics, boolean shortcuts) {
        this.session = session;
        this.edits = edits;
        this.workspace = workspace;
        this.files = new SourceFiles(workspace, edits.io(), session.pipes(), !shortcuts);
        this.work = session.work(workspace, files, shortcuts);
        this.probe = new DuckProbe(workspace, session.duckState(), work, topics, session.confinement());
        this.writes = new TableWrites(edits, workspace, work);
        this.loads = new Loads(edits, writes);
        this.shortcuts = shortcuts;
    }

    /** Leaves the workspace open only for rows that are still to be read. */
    Result run(Statement statement, Span text, List<Binding> parameters) {
        Result result;
        try {
            PlanContext context = context(statement, text, parameters);
            Plan plan = Planner.plan(statement, context);
            boolean isVolatileRetry = !shortcuts
                    && statement instanceof Query query
                    && context.reads().volatility(context.sql(query.text())) == Volatility.VOLATILE;
            result = run(plan);
            if (isVolatileRetry && result instanceof Result.Table table) {
                // The first try's error was lost. Rows that other random values happen to give must not hide it.
                table.rows().close();
                throw new GrowlerException(
                        SqlState.INVALID_DATA,
                        "The query failed for one of its random or changing values, and DuckDB did not keep the reason. To see it, run the query as CREATE TEMP TABLE t AS ...");
            }
        } catch (GrowlerException e) {
            boolean mayMend = (files.wereReadProvisionally() && !FINAL.contains(e.state()))
                    || (workspace.downloads().isPartial()
                            && e.getCause() instanceof SQLException
                            && e.state() == SqlState.IO_ERROR);
            throw shortcuts && mayMend ? new ShortcutFailed() : files.renamed(e);
        }
        return finish(result);
    }

    /** Runs an INSERT for many entries of a batch at once, if they do not depend on one another. */
    Result runAll(Insert insert, Span text, List<List<@Nullable Object>> entries) {
        List<Binding> bindings = Batches.takesColumns(insert)
                ? StagedParameters.of(entries, workspace)
                : entries.stream().map(ParameterValues::bind).toList();
        Plan.Append plan;
        try {
            plan = (Plan.Append) plan(insert, text, bindings);
        } catch (GrowlerException e) {
            // It reads its own table, or else the first entry alone will tell what is wrong.
            throw FINAL.contains(e.state()) ? e : new ShortcutFailed();
        }
        return finish(run(plan));
    }

    /** Plans a statement for a question about it, and leaves nothing behind. */
    <T> T examine(Statement statement, Span text, Binding parameters, Question<T> question) {
        PlanContext context = context(statement, text, List.of(parameters));
        context.reads().planOnly();
        T answer = question.ask(Planner.plan(statement, context), work, workspace.duck());
        workspace.commit();
        return answer;
    }

    /** Plans a statement to show the observer its queries, and leaves nothing behind. */
    Plan observe(Statement statement, Span text, Binding parameters, PlanObserver observer) {
        session.confinement().check(statement, text);
        PlanContext context =
                PlanContext.observed(edits, session.settings(), probe, statement, text, parameters, observer);
        Plan plan = Planner.plan(statement, context);
        // Only these have the casts to the types of a table's columns.
        PlanReads.of(plan).forEach(read -> context.reads().demand(read.query()));
        workspace.commit();
        return plan;
    }

    /** For a statement that runs in steps: one that plans for itself, or only asks. */
    <T> T step(
            Statement statement,
            Span text,
            Binding parameters,
            Function<PlanContext, T> question,
            Function<T, Optional<Plan>> plan) {
        T answer =
                question.apply(PlanContext.of(edits, session.settings(), probe, statement, text, List.of(parameters)));
        finish(plan.apply(answer).map(this::run).orElse(new Result.Done(List.of())));
        return answer;
    }

    private Plan plan(Statement statement, Span text, List<Binding> parameters) {
        return Planner.plan(statement, context(statement, text, parameters));
    }

    private PlanContext context(Statement statement, Span text, List<Binding> parameters) {
        session.confinement().check(statement, text);
        return PlanContext.of(edits, session.settings(), probe, statement, text, parameters);
    }

    private static boolean setsLimit(Tokens command) {
        return Set.of("SET", "RESET", "PRAGMA").contains(command.keyword(0))
                && !command.are(1, "VARIABLE")
                && (ResourceLimits.isOne(command.get(1).value())
                        || ResourceLimits.isOne(command.get(2).value()));
    }

    private Result finish(Result result) {
        files.checkUnchanged();
        if (!(result instanceof Result.Table)) {
            workspace.duck().checkCancelled();
            workspace.commit();
        }
        return result;
    }

    /** What it has loaded. */
    Loads loads() {
        return loads;
    }

    private Result run(Plan plan) {
        if (plan instanceof Plan.Select select) {
            return query(work.open(select.read()));
        } else if (plan instanceof Plan.Command command) {
            return command(command);
        } else if (plan instanceof Plan.Export export) {
            var upload = new ExportUpload(export, edits, workspace.duck()::checkCancelled);
            upload.checkPlace();
            Result result = command(export.copy());
            upload.run();
            return result;
        } else if (plan instanceof Plan.Configure configure) {
            session.configure(configure.settings());
            return new Result.Done(List.of());
        } else if (plan instanceof Plan.Attach attach) {
            session.attach(attach);
            return new Result.Done(List.of());
        } else if (plan instanceof Plan.Detach detach) {
            session.lake().detach(detach.name());
            return new Result.Done(List.of());
        } else if (plan instanceof Plan.Edit edit) {
            edit.edits().forEach(edits::apply);
            return new Result.Done(edit.notices());
        } else if (plan instanceof Plan.Write write) {
            RowCounts rows = writes.run(write);
            return new Result.Count(write instanceof Plan.Removal ? rows.total() : rows.inserted(), List.of());
        } else if (plan instanceof Plan.Truncate truncate) {
            return new Result.Count(
                    writes.labelled(label -> label.with(LoadNote.CLEAR))
                            .run(truncate.rows())
                            .total(),
                    List.of());
        } else if (plan instanceof Plan.Load load) {
            load.tables().forEach(loads::run);
            return new Result.Done(load.notices());
        } else if (plan instanceof Plan.Assertion assertion) {
            Assertions.check(assertion, probe);
            return new Result.Done(List.of());
        } else if (plan instanceof Plan.Publish publish) {
            edits.publish(publish);
            return new Result.Done(publish.edit().notices());
        } else if (plan instanceof Plan.Upkeep upkeep) {
            TableUpkeep.Outcome outcome = new TableUpkeep(edits, workspace, work.crew()).run(upkeep);
            return outcome.report()
                    .map(rows -> report(outcome.notices(), rows))
                    .orElse(new Result.Done(outcome.notices()));
        } else if (plan instanceof Plan.Reported reported) {
            return report(run(reported.plan()).notices(), reported.report());
        } else if (plan instanceof Plan.Explained explained) {
            Sql lines = new Explanation(work, workspace.duck(), this::run).of(explained);
            if (!explained.analyze()) {
                // An option's value is computed to plan with it, and may have drawn from a sequence.
                session.sequences().rewind();
            }
            return start(lines);
        }
        throw new IllegalArgumentException("Cannot run " + plan);
    }

    /** Gives a query of our own as the result. */
    Result report(List<String> notices, Sql report) {
        return new Result.Table(((Result.Table) start(report)).rows(), notices);
    }

    private Result command(Plan.Command command) {
        try {
            Sql sql = work.open(command.read());
            session.duckState().note(sql);
            var tokens = new Tokens(new Span(sql.text(), 0));
            if (tokens.are(0, "SET")) {
                // A later statement's error may repeat a variable's value.
                session.hide(Secrets.valuesIn(sql.text()));
            }
            Result result = start(sql);
            session.duckState().definitions().note(sql);
            if (setsLimit(tokens)) {
                // Leaving undoes every limit, so this one is set again now that it is known to be good.
                session.leaveBudget();
                workspace.duck().run(sql);
            }
            return result;
        } finally {
            session.duckState().invalidate();
            session.sequences().invalidate();
        }
    }

    private Result query(Sql query) {
        try {
            return new QueryStarter(session, workspace).startQuery(query, shortcuts);
        } catch (SQLException e) {
            throw shortcuts && DuckErrors.isLost(e)
                    ? new ShortcutFailed()
                    : workspace.duck().errors().explain(e, query);
        }
    }

    private Result start(Sql sql) {
        try {
            return new QueryStarter(session, workspace).startOnce(sql);
        } catch (SQLException e) {
            throw workspace.duck().errors().explain(e, sql);
        }
    }
}
