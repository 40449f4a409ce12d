package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.decoded.DecodedReads;
import dev.growler.executor.duck.DuckErrors;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.files.SourceFiles;
import dev.growler.executor.session.Optimization;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.session.StatementCatalog;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.work.UsedColumns;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.PlanServices;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Source;
import dev.growler.planner.read.PlanObserver;
import dev.growler.planner.read.ShortQuery;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.statement.PlanContext;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One try at a statement, or at a step of it. It has a DuckDB transaction of its own, and plans against the tables as they are now. */
public final class Attempt {
    /** The failures that no optimisation can have caused. */
    private static final Set<SqlState> FINAL = Set.of(
            SqlState.CANCELLED, SqlState.CONFLICT, SqlState.READ_ONLY, SqlState.NOT_READY, SqlState.CLUSTER_FAILED);

    private final SessionState session;
    private Statement statement;
    private Span text;
    private final StatementCatalog edits;
    private final Workspace workspace;
    private final Set<Optimization> optimizations;
    private final SourceFiles files;
    private final DataWork work;
    private final boolean commitsItself;
    private List<Binding> bindings;
    private Optional<PlanObserver> observer = Optional.empty();
    private @Nullable PlanContext context;
    private boolean readsDecoded;
    private Consumer<Sql> outlines = outline -> {};

    Attempt(StatementContext outer, StatementCatalog edits, Workspace workspace, Set<Optimization> optimizations) {
        this.session = outer.session();
        this.statement = outer.statement();
        this.text = outer.text();
        this.bindings = List.of(outer.parameters());
        this.commitsItself = outer.transactions().commitsEachStatement();
        this.edits = edits;
        this.workspace = workspace;
        this.optimizations = optimizations;
        this.files = new SourceFiles(
                workspace,
                edits.io(),
                session.pipes(),
                address -> session.confinement().check(Sql.of("FROM read_blob(?)", Sql.string(address))));
        this.work = session.work(workspace, allows(Optimization.FETCH_USED_COLUMNS));
    }

    public boolean allows(Optimization optimization) {
        return optimizations.contains(optimization);
    }

    public SessionState session() {
        return session;
    }

    public StatementCatalog edits() {
        return edits;
    }

    public Workspace workspace() {
        return workspace;
    }

    public DataWork work() {
        return work;
    }

    public SourceFiles files() {
        return files;
    }

    public TableWrites writes() {
        return new TableWrites(this, edits.label());
    }

    /** Whether the statement is a transaction by itself, and so runs again after a conflict. */
    boolean commitsItself() {
        return commitsItself;
    }

    /** What the statement is planned with. Making it already resolves the statement's special tables and files. */
    public PlanContext context() {
        if (context == null) {
            session.confinement().check(statement, text);
            var analyzer = new DuckAnalyzer(workspace, session.duckState(), work, session.confinement());
            context = PlanContext.of(
                    edits,
                    session.settings(),
                    new PlanServices(analyzer, analyzer, files, session::addNotice),
                    statement,
                    text,
                    bindings,
                    observer);
        }
        return context;
    }

    /** Gives it the entries of a batch in place of the statement's parameters. It comes before {@link #context}. */
    void bind(List<Binding> entries) {
        bindings = entries;
    }

    /** Makes it a step that has nothing to do with the statement's text. It comes before {@link #context}. */
    public Attempt aside() {
        text = new Span("SELECT 1", 0);
        statement = new Query(text);
        bindings = List.of(Binding.of(List.of()));
        return this;
    }

    void observe(PlanObserver watching) {
        observer = Optional.of(watching);
    }

    /** The listener is shown each query of which only the columns are staged. */
    void showOutlines(Consumer<Sql> listener) {
        outlines = listener;
    }

    /** Takes the plan's staging steps, and gives what is then left to do. */
    public Operation operation(Plan plan) {
        return plan.accept(new Operations(this, writes()));
    }

    public void stage(Plan.Stage stage) {
        if (stage.columnsOnly()) {
            Sql outline = work.outline(stage.rows());
            outlines.accept(outline);
            workspace.stage(stage.table(), Sql.of("FROM (?) LIMIT 0", outline));
        } else {
            work.stage(stage.table(), stage.rows());
        }
    }

    /** Starts a query that has not been planned. Planning might have avoided its failure, or explained it better. */
    public Result stream(ShortQuery query) {
        Read read = workspace.keepViews(query, session.keptViews());
        try {
            return stream(work.open(read));
        } catch (GrowlerException e) {
            throw isFinal(e) ? e : new Optimization.Failed(Optimization.SKIP_PLANNING);
        }
    }

    /** Starts a query of the user's. */
    Result select(Read read) {
        if (!allows(Optimization.READ_DECODED)) {
            return stream(work.open(read));
        }
        return session.decoded()
                .start(
                        read,
                        context().reads().planned(),
                        () -> UsedColumns.ifAnyOrderServes(read, workspace, session.duckState()),
                        decoded -> {
                            readsDecoded =
                                    decoded.views().stream().anyMatch(view -> view.source() instanceof Source.Decoded);
                            return stream(work.open(decoded));
                        });
    }

    private Result stream(Sql query) {
        boolean streams = allows(Optimization.STREAM_RESULTS);
        try {
            return new QueryStarter(session, workspace).startQuery(query, streams);
        } catch (SQLException e) {
            throw streams && DuckErrors.isLost(e)
                    ? new Optimization.Failed(Optimization.STREAM_RESULTS)
                    : workspace.duck().errors().explain(e, query);
        }
    }

    /** Starts a statement that must not run twice, or a query of our own. */
    public Result start(Sql sql) {
        try {
            return new QueryStarter(session, workspace).startOnce(sql);
        } catch (SQLException e) {
            throw workspace.duck().errors().explain(e, sql);
        }
    }

    /** Does the work and ends the DuckDB transaction, unless the work gives rows that are still to be read. */
    <T> T complete(Function<Attempt, T> task) {
        T value;
        try {
            value = task.apply(this);
        } catch (GrowlerException e) {
            throw blamed(e).<RuntimeException>map(Optimization.Failed::new).orElseGet(() -> files.renamed(e));
        }
        files.checkUnchanged();
        if (!(value instanceof Result result && result.rows().isPresent())) {
            workspace.duck().checkCancelled();
            workspace.commit();
        }
        return value;
    }

    public static boolean isFinal(GrowlerException failure) {
        return FINAL.contains(failure.state());
    }

    private Optional<Optimization> blamed(GrowlerException failure) {
        if (allows(Optimization.SAMPLE_FILES) && files.wereReadProvisionally() && !isFinal(failure)) {
            return Optional.of(Optimization.SAMPLE_FILES);
        } else if (readsDecoded && DecodedReads.mayHaveCaused(failure)) {
            return Optional.of(Optimization.READ_DECODED);
        }
        return Optional.of(Optimization.FETCH_USED_COLUMNS)
                .filter(this::allows)
                .filter(used -> workspace.downloads().isPartial()
                        && failure.getCause() instanceof SQLException
                        && failure.state() == SqlState.IO_ERROR);
    }
}
