package dev.growler.executor.duck;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import dev.growler.catalog.cache.Caches;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.parser.MacroForm;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.split.QueryPlan;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.PlanAnswer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the user's own statements may have changed in DuckDB. Each fact is looked up when needed, and kept until then. */
public final class DuckState {
    /** With the others on, some plans cannot be serialised, or would draw conclusions from the empty stand-ins. */
    public static final Sql FILTER_OPTIMIZERS =
            Sql.of("'expression_rewriter', 'filter_pullup', 'filter_pushdown', 'cte_filter_pusher', 'cte_inlining'");

    /**
     * The first turns a test that a struct's field always passes, unless NULL, into a test of the struct for NULL. The
     * second crashes on a QUALIFY over files whose rows are numbered, as those with deletes are.
     */
    static final String FAULTY_OPTIMIZERS = "statistics_propagation,top_n_window_elimination";

    private static final int ADMITTED_QUERIES = 64;

    private final Duck duck;
    private final PlanCache plans;
    private final Definitions definitions = new Definitions();
    private final UnwrittenClockCasts unwrittenCasts;

    /** The latest answers of {@link #admit}, which is asked several times about each query of a statement. */
    private final Cache<String, Boolean> admitted = Caches.create(ADMITTED_QUERIES);

    private boolean defining;
    private boolean recursive;
    private boolean probing;
    private @Nullable List<String> temporaryTables = List.of();
    private @Nullable ZoneId zone = ZoneOffset.UTC;
    private @Nullable String disabledOptimizers = FAULTY_OPTIMIZERS;
    /** The connection's own setting, while one statement runs with more optimisers off. */
    private @Nullable String usualOptimizers;

    private final Map<String, String> otherOptimizers = new HashMap<>();

    public DuckState(Duck duck, int keptPlans) {
        this.duck = duck;
        this.plans = new PlanCache(keptPlans);
        this.unwrittenCasts = new UnwrittenClockCasts(new DuckParser(duck::value));
    }

    /** Called after each of the user's statements that went to DuckDB as it was. */
    public void invalidate() {
        plans.clear();
        admitted.invalidateAll();
        temporaryTables = null;
        zone = null;
        disabledOptimizers = null;
    }

    /** Called before such a statement. */
    public void note(Sql command) {
        var tokens = new Tokens(new Span(command.text(), 0));
        defining |= !Set.of("SET", "RESET", "COPY").contains(tokens.keyword(0)) || tokens.are(1, "VARIABLE");
        recursive |= Set.of("CREATE", "PREPARE").contains(tokens.keyword(0)) && IoThreads.areNeededBy(command);
    }

    /** Whether the user may have made anything that a statement can name, such as a macro or a temporary table. */
    public boolean mayHaveDefinitions() {
        return defining || definitions.hasStored();
    }

    /** Called before a stored macro, which has these forms, or a stored type is defined for one statement. */
    public void noteStored(List<String> path, List<MacroForm> forms) {
        admitted.invalidateAll();
        definitions.noteStored(path, forms);
    }

    /** Called when that statement ends. */
    public void forgetStored() {
        admitted.invalidateAll();
        definitions.forgetStored();
    }

    /** Whether a macro, a temporary view or a prepared statement may hold a recursive query. */
    boolean mayHideRecursion() {
        return recursive;
    }

    /** Comes before DuckDB binds SQL that holds text of the user's. Refuses it, or gives it in the form that is safe to run. */
    public Sql admit(Sql statement) {
        if (admitted.getIfPresent(statement.text()) != null) {
            return statement;
        }
        Sql checked = unwrittenCasts.checked(admit(statement, List.of(VariantCasts.KIND, ClockCasts.KIND)));
        admitted.put(checked.text(), true);
        return checked;
    }

    /** Likewise, for SQL that will not run. Its plan is spared the branches for texts, which would pass for the user's. */
    public Sql admitToBind(Sql statement) {
        return admit(statement, List.of(VariantCasts.KIND));
    }

    private Sql admit(Sql statement, List<CastChecks.Kind> casts) {
        // Each step may ask for the same tree.
        var answers = new HashMap<String, String>();
        var parser = new DuckParser(question -> answers.computeIfAbsent(question.text(), text -> duck.value(question)));
        CopiedParts.check(statement, parser, definitions);
        return CastChecks.checked(NumericCasts.replaced(statement, parser), casts, parser);
    }

    /** Likewise, for a read that will not run as it is on this DuckDB. */
    public Read admit(Read read) {
        return new Read(admit(read.query()), read.views(), read.pairing());
    }

    public Definitions definitions() {
        return definitions;
    }

    /** Whether there are temporary tables. It is asked between statements, and never fails. */
    public boolean holdsRows() {
        try {
            return !duck.uncancellable(this::temporaryTables).isEmpty();
        } catch (GrowlerException e) {
            return true;
        }
    }

    public List<String> temporaryTables() {
        if (temporaryTables == null) {
            temporaryTables = duck.query(Sql.of("""
                    FROM (SELECT table_name AS name FROM duckdb_tables() WHERE temporary
                          UNION ALL SELECT view_name FROM duckdb_views() WHERE temporary AND NOT internal)
                    WHERE NOT starts_with(name, ?)
                    """, Sql.string(RowAddress.HIDDEN)), row -> row.getString(1));
        }
        return temporaryTables;
    }

    public String zoneName() {
        return duck.value(Sql.of("SELECT current_setting('TimeZone')"));
    }

    /** It only chooses the offset at which Java sees an instant, so UTC can stand in for a zone that Java lacks. */
    public ZoneId zone() {
        if (zone == null) {
            String name = zoneName();
            DateTrunc.noteZone(duck, name);
            zone = TimeZone.getTimeZone(name).toZoneId();
        }
        return zone;
    }

    /** A statement's logical plan after only the optimisers of this list, or the reason for having none, as JSON. Every
     * statement that reads is planned with {@link #FILTER_OPTIMIZERS} before it runs, and so meets {@link PlanFaults} here. */
    public String plan(Sql statement, Sql optimizers) {
        return optimizers.equals(FILTER_OPTIMIZERS)
                ? checkedPlan(statement, () -> {})
                : probe(statement, optimizers).answer().text();
    }

    /**
     * The plan with {@link #FILTER_OPTIMIZERS}.
     *
     * @param replanViews is run if the plan has {@link UnwrittenClockCasts} that are not in the statement's own text
     */
    public String checkedPlan(Sql statement, Runnable replanViews) {
        InspectedPlan plan = probe(statement, FILTER_OPTIMIZERS);
        if (unwrittenCasts.learn(plan)) {
            admitted.invalidateAll();
            plan = probe(admit(statement), FILTER_OPTIMIZERS);
        }
        if (UnwrittenClockCasts.areIn(plan)) {
            replanViews.run();
            plan = probe(plan.statement(), FILTER_OPTIMIZERS);
        }
        PlanFaults.check(plan).forEach(this::disableForStatement);
        return plan.answer().text();
    }

    /** Whether a plan has shown that the statement needs casts written into it. */
    public boolean hasAddedCasts() {
        return unwrittenCasts.areKnown();
    }

    private InspectedPlan probe(Sql statement, Sql optimizers) {
        // The plan of date_trunc depends on what is known of the time zone.
        zone();
        String unprobedOptimizers = otherOptimizers.computeIfAbsent(
                optimizers.text(),
                list -> duck.value(Sql.of(
                        "SELECT string_agg(name, ',') FROM duckdb_optimizers() WHERE name NOT IN (?)", optimizers)));
        if (disabledOptimizers == null) {
            disabledOptimizers = duck.value(Sql.of("SELECT current_setting('disabled_optimizers')"));
        }
        duck.run(Sql.of("SET disabled_optimizers = ?", Sql.string(unprobedOptimizers)));
        probing = true;
        var answer = new PlanAnswer(duck.value(PlanAnswer.request(statement, true)));
        endProbing();
        return new InspectedPlan(statement, answer, definitions, duck);
    }

    /**
     * What follows from a statement's {@linkplain #plan plan}, kept for the next time unless it is empty. The user's definitions and
     * staged tables are not among what a kept answer is checked against, and it would not turn off a faulty optimiser or find an unwritten cast again.
     *
     * @param question whatever else the answer, which must be immutable, depends on
     */
    public <T> Optional<T> recall(
            Workspace workspace, Sql statement, List<?> question, Supplier<Optional<T>> planning) {
        return mayHaveDefinitions() || workspace.hasTables()
                ? planning.get()
                : plans.get(
                        workspace,
                        statement,
                        question,
                        planning,
                        () -> usualOptimizers == null && !unwrittenCasts.areKnown() && !workspace.hasTables());
    }

    /** A query's plan without its unused columns, unless it has a correlated subquery. It is empty if DuckDB gives none. */
    public Optional<QueryPlan> prunedPlan(Sql query) {
        return new PlanAnswer(plan(query, Sql.of("?, 'unused_columns'", FILTER_OPTIMIZERS)))
                .plan()
                .or(() -> new PlanAnswer(plan(query, FILTER_OPTIMIZERS)).plan())
                .map(QueryPlan::new);
    }

    private void disableForStatement(String optimizer) {
        String disabled = requireNonNull(disabledOptimizers);
        if (!disabled.contains(optimizer)) {
            usualOptimizers = requireNonNullElse(usualOptimizers, disabled);
            disabledOptimizers = disabled + "," + optimizer;
            duck.finish(Sql.of("SET disabled_optimizers = ?", Sql.string(disabledOptimizers)));
        }
    }

    /** Undoes what the last statement's planning did to the optimisers and the checks. */
    public void forgetStatement() {
        unwrittenCasts.forget();
        admitted.invalidateAll();
        if (usualOptimizers != null) {
            disabledOptimizers = usualOptimizers;
            usualOptimizers = null;
            probing = true;
        }
        endProbing();
    }

    /** After a failed probe this has to wait until DuckDB's transaction has been rolled back. */
    private void endProbing() {
        if (probing) {
            duck.finish(Sql.of("SET disabled_optimizers = ?", Sql.string(disabledOptimizers)));
            probing = false;
        }
    }
}
