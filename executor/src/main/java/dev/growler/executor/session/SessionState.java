package dev.growler.executor.session;

import dev.growler.catalog.CatalogConnection;
import dev.growler.catalog.CommitReceipt;
import dev.growler.catalog.cache.FileCache;
import dev.growler.catalog.change.RunStart;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.change.UpkeepRules;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.common.Cancellation;
import dev.growler.common.Names;
import dev.growler.executor.confine.Confinement;
import dev.growler.executor.decoded.DecodedReads;
import dev.growler.executor.decoded.DecodedSettings;
import dev.growler.executor.duck.BudgetShare;
import dev.growler.executor.duck.Clock;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.HashFunctions;
import dev.growler.executor.duck.Macros;
import dev.growler.executor.duck.ResourceLimits;
import dev.growler.executor.duck.Sequences;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.duck.WorkspaceObjects;
import dev.growler.executor.files.Pipes;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.work.LocalWork;
import dev.growler.parser.StatementLimits;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.settings.Settings;
import dev.growler.planner.upkeep.UpkeepPolicy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** What a connection remembers between statements, on our side and on DuckDB's. */
public final class SessionState implements AutoCloseable {
    private final EngineResources resources;
    private final CatalogConnection catalogConnection;
    private final Failures failures;
    private final Duck duck;
    private final DuckState duckState;
    private final Sequences sequences;
    private final Clock clock;
    private final WorkspaceObjects objects;
    private final int keptViews;
    private final Pipes pipes;
    private final HashFunctions hashes = new HashFunctions();
    private final Map<String, String> snapshotSummary;
    private final Confinement confinement;
    private final BudgetShare share;
    private final FileCache cache;
    private final DecodedReads decoded;
    private final Optional<ClusterSettings> cluster;
    private final Map<TableIdentifier, Map<String, String>> dueForUpkeep = new LinkedHashMap<>();
    private final Map<String, RunStart> runStarts = new HashMap<>();
    private final Map<String, Span> prepared = new HashMap<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private Consumer<String> listener = notice -> {};
    private boolean working;
    private boolean hasWorkspace;
    private Settings settings;

    public SessionState(
            EngineResources resources,
            ConnectionOptions options,
            CatalogConnection catalogConnection,
            Failures failures,
            Cancellation cancellation) {
        this.catalogConnection = catalogConnection;
        this.resources = resources;
        this.failures = failures;
        this.settings = Settings.initial(options.tableDefaults(), options.pruning());
        this.snapshotSummary = options.snapshotSummary();
        this.cluster = options.cluster();
        this.keptViews = options.count(ConnectionProperty.CACHE_TABLES);
        int keptPlans = options.count(ConnectionProperty.CACHE_PLANS);
        this.cache = options.cache();
        DecodedSettings decodedSettings = options.decoded();
        this.duck = new Duck(cancellation, resources.caches());
        Macros.define(duck);
        this.duckState = new DuckState(duck, keptPlans);
        this.sequences = new Sequences(duck);
        this.clock = new Clock(duck);
        this.objects = new WorkspaceObjects(duck);
        this.pipes = new Pipes(duck, options.externalAccess());
        try {
            Confinement.checkSettings(options.engine(), duck, catalogConnection::files);
            options.cachePath().ifPresent(folder -> catalogConnection.files().checkOutside(folder));
            options.applyTo(duck);
            if (!options.engine().isEmpty()) {
                duckState.invalidate();
            }
            Optional<List<Path>> folders = options.externalAccess()
                    ? Optional.empty()
                    : Optional.of(Stream.concat(catalogConnection.localFolders().stream(), Stream.of(cache.links()))
                            .toList());
            this.confinement = Confinement.of(duck, catalogConnection::files, folders, duckState.definitions(), pipes);
            this.share = new BudgetShare(resources.budgets(), ResourceLimits.of(options.engine()), duck);
        } catch (RuntimeException e) {
            duck.close();
            throw e;
        }
        this.decoded = new DecodedReads(resources.decoded(), decodedSettings, duck, cache, cancellation);
    }

    public CatalogConnection catalogConnection() {
        return catalogConnection;
    }

    public void attach(Plan.Attach plan) {
        failures.hide(plan.target().secrets());
        catalogConnection.attach(plan.name(), plan.target(), plan.readOnly());
    }

    public void hide(Set<String> secrets) {
        failures.hide(secrets);
    }

    public void listen(Consumer<String> other) {
        listener = other;
    }

    /** For what cannot wait until the statement ends. */
    public void tell(String notice) {
        listener.accept(failures.masked(notice));
    }

    /** Adds a notice to the statement's result, once however often the statement is planned. */
    public void addNotice(String notice) {
        notices.add(failures.masked(notice));
    }

    public List<String> takeNotices() {
        List<String> taken = List.copyOf(notices);
        notices.clear();
        return taken;
    }

    public Duck duck() {
        return duck;
    }

    public DuckState duckState() {
        return duckState;
    }

    /** The texts of the prepared statements, by their folded names. */
    public Map<String, Span> prepared() {
        return prepared;
    }

    public Pipes pipes() {
        return pipes;
    }

    public Sequences sequences() {
        return sequences;
    }

    public Confinement confinement() {
        return confinement;
    }

    public <T> T withinBudget(Supplier<T> statement) {
        working = true;
        try {
            return share.use(statement, () -> hasWorkspace || duckState.holdsRows());
        } finally {
            working = false;
        }
    }

    /** For a user who sets limits of their own. */
    public void leaveBudget() {
        share.leave();
    }

    public Settings settings() {
        return settings;
    }

    SnapshotLabel snapshotLabel() {
        var summary = new HashMap<>(snapshotSummary);
        summary.putAll(settings.snapshotProperties());
        return new SnapshotLabel(settings.branch().orElse(SnapshotRef.MAIN_BRANCH), summary, LoadNote.NONE, runStarts);
    }

    /** Comes before each change of a table. Only the first counts. */
    void noteStart(TableIdentifier id, TableMetadata table, boolean created) {
        runStarts.computeIfAbsent(table.uuid(), uuid -> RunStart.before(id, table, created));
    }

    public void configure(Settings other) {
        settings = other;
    }

    public DataWork work(Workspace workspace, boolean fetchesUsedColumns) {
        var local = new LocalWork(workspace, duckState, confinement, fetchesUsedColumns);
        return resources
                .distribution()
                .over(cluster, local, workspace, duckState, catalogConnection::adopt, this::tell);
    }

    void committed(Map<TableIdentifier, CommitReceipt> tables) {
        tables.forEach((table, receipt) -> {
            if (UpkeepPolicy.isDue(receipt)) {
                dueForUpkeep.put(table, receipt.metadata().properties());
            }
            resources
                    .commitListener()
                    .accept(new TableCommit(
                            table.toString(),
                            Stream.ofNullable(receipt.metadata().currentSnapshot())
                                    .mapToLong(Snapshot::snapshotId)
                                    .findFirst()));
        });
    }

    /**
     * The tables whose commits since the last call have ended a round of upkeep.
     *
     * @param byDefault whether a table that does not set the property counts
     */
    public List<TableIdentifier> takeDueForUpkeep(boolean byDefault) {
        List<TableIdentifier> due = dueForUpkeep.entrySet().stream()
                .filter(table -> table.getValue().containsKey(UpkeepRules.KEY)
                        ? UpkeepRules.isAutomatic(table.getValue())
                        : byDefault)
                .map(Map.Entry::getKey)
                .toList();
        dueForUpkeep.clear();
        return due;
    }

    /** How many views may stay in DuckDB from one short query to the next. */
    public int keptViews() {
        return keptViews;
    }

    public DecodedReads decoded() {
        return decoded;
    }

    public FileCache cache() {
        return cache;
    }

    /** Starts an attempt's workspace, with the time of the transaction if that outlasts the statement. */
    public Workspace newWorkspace(Optional<Instant> now) {
        duckState.forgetStatement();
        clock.set(now);
        objects.search(settings.searchPath().stream().map(Scope::searched).toList());
        var workspace = new Workspace(duck, hashes, cache, objects, this::endWorkspace);
        hasWorkspace = true;
        return workspace;
    }

    private void endWorkspace() {
        hasWorkspace = false;
        if (!working && !duckState.holdsRows()) {
            share.release();
        }
    }

    /** A statement about a temporary table is DuckDB's. */
    public Statement parse(Span text) {
        if (StatementParser.subject(text).filter(this::isTemporary).isEmpty()) {
            return StatementParser.parse(text);
        }
        StatementLimits.check(new Tokens(text));
        return new Native(text);
    }

    /** Whether a name is that of a temporary table or view, which hides a table of the catalog as it does in DuckDB. */
    public boolean isTemporary(Name name) {
        List<String> qualifier = Names.fold(name.parts().subList(0, name.parts().size() - 1));
        return Set.of(List.of(), List.of("temp"), List.of("main"), List.of("temp", "main"))
                        .contains(qualifier)
                && duckState.temporaryTables().stream().anyMatch(table -> Names.match(table, name.last()));
    }

    @Override
    public void close() {
        share.close();
        cache.close();
        try (decoded) {
            duck.close();
        }
    }
}
