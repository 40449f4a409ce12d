package dev.growler.executor;

import dev.growler.common.Sql;
import dev.growler.executor.confine.Confinement;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.SourceQuery;
import dev.growler.planner.context.Probe;
import dev.growler.planner.load.FileReader;
import dev.growler.planner.load.TopicReader;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers the planner from the statement's own DuckDB transaction, so that {@code now()} agrees with the run. */
final class DuckProbe implements Probe {
    private final Workspace workspace;
    private final DuckState state;
    private final SourceFiles files;
    private final TopicReader topics;
    private final Confinement confinement;
    private final boolean sparing;
    private final IdentityHashMap<Source, Sql> queries = new IdentityHashMap<>();

    /** If it is sparing, it fetches of remote files only the columns that a query uses. */
    DuckProbe(
            Workspace workspace,
            DuckState state,
            SourceFiles files,
            TopicReader topics,
            Confinement confinement,
            boolean sparing) {
        this.sparing = sparing;
        this.confinement = confinement;
        this.files = files;
        this.topics = topics;
        this.workspace = workspace;
        this.state = state;
    }

    /** Makes the views of a read stand for their scans, and gives its query. */
    Sql open(Read read) {
        confinement.check(read.query());
        workspace.expect(read.query(), state);
        Optional<List<Set<Integer>>> used = sparing ? UsedColumns.of(read, workspace, state) : Optional.empty();
        for (int i = 0; i < read.views().size(); i++) {
            Read.View view = read.views().get(i);
            Sql query = used.isPresent() && view.source() instanceof Scan
                    ? SourceQuery.of(view.source(), Optional.of(used.get().get(i)), workspace)
                    : queries.computeIfAbsent(
                            view.source(), source -> SourceQuery.of(source, Optional.empty(), workspace));
            workspace.defineView(view.name(), query);
        }
        return read.query();
    }

    @Override
    public void defineView(List<String> name, Sql query) {
        confinement.check(query);
        workspace.expect(query, state);
        workspace.defineView(name, query);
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
    public void stage(String table, Read read) {
        workspace.stage(table, open(read));
    }

    @Override
    public String logicalPlan(Sql statement) {
        confinement.check(statement);
        return state.probing(planOf(statement), DuckState.FILTER_OPTIMIZERS);
    }

    static Sql planOf(Sql statement) {
        return Sql.of(
                "SELECT json_serialize_plan(?, optimize := true, skip_null := true, skip_empty := true)",
                Sql.string(statement.text()));
    }

    @Override
    public void check(Sql statement) {
        confinement.check(statement);
        workspace.duck().prepare(statement, bound -> statement);
    }

    @Override
    public List<Probe.Column> describe(Read read) {
        return workspace
                .duck()
                .query(Sql.of("DESCRIBE (?)", open(read)), row -> new Probe.Column(row.getString(1), row.getString(2)));
    }

    @Override
    public List<List<@Nullable String>> evaluate(Read read) {
        return workspace.duck().query(open(read), row -> {
            var values = new ArrayList<@Nullable String>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(row.getString(i));
            }
            return values;
        });
    }

    @Override
    public FileReader files() {
        return files;
    }

    @Override
    public TopicReader topics() {
        return topics;
    }

    @Override
    public List<String> fingerprints(List<Path> paths) {
        return files.fingerprints(paths);
    }

    @Override
    public List<String> temporaryTables() {
        return state.temporaryTables();
    }

    @Override
    public boolean hasDefinitions() {
        return state.isTouched();
    }
}
