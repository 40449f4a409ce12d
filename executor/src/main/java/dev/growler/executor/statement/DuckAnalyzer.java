package dev.growler.executor.statement;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.confine.Confinement;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.DataWork;
import dev.growler.parser.MacroForm;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Read;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.PlanAnswer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the planner from the statement's own DuckDB transaction, so that {@code now()} agrees with the run. */
final class DuckAnalyzer implements Analyzer, Lookup {
    private final Workspace workspace;
    private final DuckState state;
    private final DataWork work;
    private final Confinement confinement;
    /** Each view comes after those that it reads. */
    private final Map<List<String>, Sql> views = new LinkedHashMap<>();

    DuckAnalyzer(Workspace workspace, DuckState state, DataWork work, Confinement confinement) {
        this.workspace = workspace;
        this.state = state;
        this.work = work;
        this.confinement = confinement;
    }

    @Override
    public void defineView(List<String> name, Sql query) {
        work.defineView(name, query);
        views.put(name, query);
    }

    @Override
    public void defineOutline(List<String> name, Sql columns) {
        workspace.defineEmptyTable(name, columns);
    }

    @Override
    public void defineSchema(List<String> name) {
        workspace.defineSchema(name);
    }

    @Override
    public void defineHashFunctions() {
        workspace.requireHashFunctions();
    }

    @Override
    public void defineTable(String name, Read rows) {
        work.stage(name, rows);
    }

    @Override
    public void defineRoutine(RoutineKind kind, List<String> path, Sql definition) {
        boolean isType = kind == RoutineKind.TYPE;
        Sql create = Sql.of("CREATE ? ? ?", isType ? Sql.of("TYPE") : Sql.of("MACRO"), Sql.name(path), definition);
        List<MacroForm> forms = isType ? List.of() : MacroForm.allAt(new Tokens(new Span(definition.text(), 0)), 0);
        state.noteStored(path, forms);
        workspace.atEnd(state::forgetStored);
        confinement.check(create);
        workspace.expect(create, state);
        workspace.defineRoutine(
                path,
                admit(create),
                isType
                        ? Sql.of("TYPE")
                        : forms.stream().anyMatch(MacroForm::isTable) ? Sql.of("MACRO TABLE") : Sql.of("MACRO"));
    }

    @Override
    public boolean isDefined(String name) {
        return state.definitions().all().containsKey(Names.fold(name));
    }

    @Override
    public boolean hasCluster() {
        return work.hasCluster();
    }

    @Override
    public boolean isAway(String table) {
        return work.isAway(table);
    }

    @Override
    public Sql admit(Sql statement) {
        return state.admit(statement);
    }

    @Override
    public String logicalPlan(Sql statement) {
        confinement.check(statement);
        return state.checkedPlan(admit(statement), this::replanViews);
    }

    /** Only a view's own plan tells where a text becomes a time within it. */
    private void replanViews() {
        views.forEach((name, query) -> {
            state.plan(admit(query), DuckState.FILTER_OPTIMIZERS);
            work.defineView(name, query);
        });
    }

    @Override
    public boolean hasAddedCasts() {
        return state.hasAddedCasts();
    }

    @Override
    public <T> Optional<T> recall(Sql statement, List<?> question, Supplier<Optional<T>> planning) {
        return state.recall(workspace, statement, question, planning);
    }

    @Override
    public String boundPlan(Sql statement) {
        confinement.check(statement);
        return workspace.duck().value(PlanAnswer.request(state.admitToBind(statement), false));
    }

    @Override
    public void check(Sql statement) {
        confinement.check(statement);
        workspace.duck().prepare(admit(statement), bound -> statement);
    }

    @Override
    public List<Analyzer.Column> describe(Read read) {
        return workspace.duck().describe(work.outline(read));
    }

    @Override
    public List<List<@Nullable String>> evaluate(Sql query) {
        return rows(query);
    }

    @Override
    public List<List<@Nullable String>> rows(Read read) {
        return workspace.duck().query(work.open(read), row -> {
            var values = new ArrayList<@Nullable String>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(row.getString(i));
            }
            return values;
        });
    }

    @Override
    public DuckParser parser() {
        return new DuckParser(workspace.duck()::value);
    }

    @Override
    public List<String> temporaryTables() {
        return state.temporaryTables();
    }

    @Override
    public boolean hasDefinitions() {
        return state.mayHaveDefinitions();
    }
}
