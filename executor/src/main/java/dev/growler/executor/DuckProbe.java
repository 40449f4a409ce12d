package dev.growler.executor;

import dev.growler.common.Sql;
import dev.growler.executor.confine.Confinement;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.work.LocalWork;
import dev.growler.planner.context.DuckParser;
import dev.growler.planner.context.Probe;
import dev.growler.planner.load.FileReader;
import dev.growler.planner.load.TopicReader;
import dev.growler.planner.plan.Read;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Answers the planner from the statement's own DuckDB transaction, so that {@code now()} agrees with the run. */
final class DuckProbe implements Probe {
    private final Workspace workspace;
    private final DuckState state;
    private final DataWork work;
    private final TopicReader topics;
    private final Confinement confinement;

    DuckProbe(Workspace workspace, DuckState state, DataWork work, TopicReader topics, Confinement confinement) {
        this.workspace = workspace;
        this.state = state;
        this.work = work;
        this.topics = topics;
        this.confinement = confinement;
    }

    @Override
    public void defineView(List<String> name, Sql query) {
        work.defineView(name, query);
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
        work.stage(table, read);
    }

    @Override
    public void stageEmpty(String table, Read read) {
        workspace.stage(table, Sql.of("FROM (?) LIMIT 0", work.outline(read)));
    }

    @Override
    public Path newFolder() {
        return workspace.newFolder();
    }

    @Override
    public Map<Path, String> fetch(String address, FileIO io, Path folder) {
        confinement.check(Sql.of("FROM read_blob(?)", Sql.string(address)));
        return ObjectCopies.fetch(address, io, folder, workspace);
    }

    @Override
    public boolean hasCluster() {
        return !(work instanceof LocalWork);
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
        return state.plan(admit(statement), DuckState.FILTER_OPTIMIZERS);
    }

    @Override
    public String boundPlan(Sql statement) {
        confinement.check(statement);
        return workspace
                .duck()
                .value(Sql.of(
                        "SELECT json_serialize_plan(?, optimize := false, skip_null := true, skip_empty := true)",
                        Sql.string(admit(statement).text())));
    }

    @Override
    public void check(Sql statement) {
        confinement.check(statement);
        workspace.duck().prepare(admit(statement), bound -> statement);
    }

    @Override
    public List<Probe.Column> describe(Read read) {
        return workspace.duck().describe(work.outline(read));
    }

    @Override
    public List<List<@Nullable String>> evaluate(Read read) {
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
    public FileReader files() {
        return work.files();
    }

    @Override
    public TopicReader topics() {
        return topics;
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
