package dev.growler.planner.read;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.context.PlanServices;
import dev.growler.planner.context.Scope;
import dev.growler.planner.filter.CountedScans;
import dev.growler.planner.filter.InstantBounds;
import dev.growler.planner.filter.JoinKeys;
import dev.growler.planner.filter.PlanReader;
import dev.growler.planner.filter.StagedKeys;
import dev.growler.planner.filter.UuidPredicates;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.filter.ZoneOffsets;
import dev.growler.planner.plan.NeededRows;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import dev.growler.planner.tree.PlanAnswer;
import dev.growler.planner.tree.PlanOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Plans the reads of one statement. */
public final class Reads {
    /** A scan that has been planned, and what chose its files. */
    public record Planned(TableVersion table, Expression filter, Scan scan) {}

    private static final int TINY_FILES = 16;
    private static final long TINY_BYTES = 1 << 20;

    private final Scope scope;
    private final Analyzer analyzer;
    private final Lookup lookup;
    private final boolean pruning;
    private final Relations relations;
    private final List<Planned> planned = new ArrayList<>();
    private final Set<String> leftEmpty = new HashSet<>();
    private final Map<String, Optional<PlanOperator>> observed = new HashMap<>();
    private boolean planOnly;
    private Optional<PlanObserver> observer = Optional.empty();

    public Reads(Scope scope, PlanServices services, boolean pruning, Function<TableIdentifier, Sql> views) {
        this.scope = scope;
        this.analyzer = services.analyzer();
        this.lookup = services.lookup();
        this.pruning = pruning;
        this.relations = new Relations(scope, analyzer, views);
    }

    /** Says that the plan will be looked at and not run, so that making it must have no effects. */
    public void planOnly() {
        planOnly = true;
    }

    /** Says that the plan is made only to show its queries to the observer. Its reads are then given no files. */
    public void observe(PlanObserver observer) {
        this.observer = Optional.of(observer);
        planOnly();
    }

    public boolean isPlanOnly() {
        return planOnly;
    }

    /** The step that runs a query once, into a temporary table. For a plan that will not run, the table stays empty. */
    public Plan.Stage staging(String table, Read rows) {
        if (planOnly) {
            observer.ifPresent(watching -> watching.staged(table, rows.query(), show(rows.query(), watching)));
            leftEmpty.add(table);
        }
        return new Plan.Stage(table, rows, planOnly);
    }

    /** Like {@link #staging}, but a query without effects runs for any plan, which can then tell the files that its rows choose. */
    public Plan.Stage stagingForPruning(String table, Sql query) {
        boolean isHarmless =
                planOnly && observer.isEmpty() && leftEmpty.isEmpty() && volatility(query) != Volatility.VOLATILE;
        return isHarmless ? new Plan.Stage(table, plan(query), false) : staging(table, plan(query));
    }

    /** Whether some rows that the statement depends on have not been computed, as its plan will not run. */
    public boolean lacksRows() {
        return !leftEmpty.isEmpty();
    }

    /** Declares rows that the statement reads, but not by a name of their own. */
    public Relation hidden(Contents contents) {
        return relations.declareHidden(contents);
    }

    public Read plan(Sql query) {
        ScanFilters scanFilters = scanFilters(query);
        return plan(query, scanFilters, Names.fold(query.text()).contains("trunc") ? scanFilters : ScanFilters.NONE);
    }

    /** Plans a query whose answer the planning itself needs, and which so has its files in any plan. */
    public Read planQuestion(Sql query) {
        observer.ifPresent(watching -> show(query, watching));
        return plan(query, neededBy(query));
    }

    public ScanFilters scanFilters(Sql query) {
        observer.ifPresent(watching -> show(query, watching));
        return observer.isPresent() ? ScanFilters.NONE : neededBy(query);
    }

    /** Shows the observer a query that it has not seen yet, and gives the query's plan. */
    private Optional<PlanOperator> show(Sql query, PlanObserver watching) {
        if (!observed.containsKey(query.text())) {
            relations.restore();
            Optional<PlanOperator> plan =
                    new Binder(scope, analyzer, relations, false).bind(query, TableNameHints.of(query));
            observed.put(query.text(), plan);
            watching.query(query, plan);
        }
        return observed.getOrDefault(query.text(), Optional.empty());
    }

    private ScanFilters neededBy(Sql query) {
        TableNameHints mentions = TableNameHints.of(query);
        if (!mentions.mayRead() && !mentions.generates() && !mentions.isRisky() && !analyzer.hasDefinitions()) {
            return ScanFilters.NONE;
        }
        Optional<ScanFilters> filters = pushedFilters(query, mentions);
        if (mentions.inspects()) {
            Outlines.define(scope, analyzer, relations::isDeclared);
        }
        if (filters.isPresent()) {
            return filters.get();
        }
        return new ScanFilters(relations.all().stream()
                .filter(relation -> !(relation.contents() instanceof Contents.Stored stored && stored.addressed())
                        || query.text().contains(relation.marker()))
                .collect(Collectors.toMap(Relation::marker, relation -> Expressions.alwaysTrue())));
    }

    /** Binds the query. Empty if DuckDB gives no plan, or pruning is off. */
    private Optional<ScanFilters> pushedFilters(Sql query, TableNameHints mentions) {
        relations.restore();
        var binder = new Binder(scope, analyzer, relations, true);
        List<Name> others = binder.declareGuesses(mentions);
        List<Types.StructType> columns = relations.all().stream()
                .map(relation -> relation.contents().schema().asStruct())
                .toList();
        return analyzer.recall(query, List.of(ScanFilters.class, pruning, columns), () -> {
            Optional<PlanOperator> bound = binder.bind(query, mentions, others);
            if (bound.isEmpty()) {
                binder.checkFaults(query, mentions);
            }
            return bound.filter(plan -> pruning)
                    .map(plan -> new ScanFilters(
                            planReader().filters(plan),
                            CountedScans.in(plan),
                            planReader().limits(query, plan)));
        });
    }

    /** The rows of the relation that a query may need, even if pruning is off. */
    public Expression filter(Sql query, Relation relation) {
        observer.ifPresent(watching -> show(query, watching));
        return bind(query, TableNameHints.of(query))
                .map(plan -> new ScanFilters(planReader().filters(plan)).of(relation))
                .orElse(Expressions.alwaysTrue());
    }

    /** Whether DuckDB finds a mistake in a query, such as a column that no table has. */
    public boolean hasMistake(Sql query) {
        relations.restore();
        return new Binder(scope, analyzer, relations, true).findsMistake(query, TableNameHints.of(query));
    }

    /** The version of a table that the hidden relation of this name holds, if it holds one. */
    public Optional<TableVersion> hiddenTable(String name) {
        return relations
                .find(name)
                .map(Relation::contents)
                .filter(Contents.Stored.class::isInstance)
                .map(contents -> ((Contents.Stored) contents).table());
    }

    public Volatility volatility(Sql query) {
        return logicalPlan(query).map(Volatility::of).orElse(Volatility.VOLATILE);
    }

    /** DuckDB's plan over the tables' stand-ins, unless it cannot tell. */
    public Optional<PlanOperator> logicalPlan(Sql query) {
        return bind(query, TableNameHints.of(query));
    }

    /** The plan of a query as DuckDB has bound it, with every implicit cast, and nothing of the views that it reads. */
    public Optional<PlanOperator> boundPlan(Sql query) {
        bind(query, TableNameHints.of(query));
        Sql question = PlanAnswer.request(query, false);
        return relations.withoutViewQueries(() ->
                new PlanAnswer(requireNonNull(analyzer.evaluate(question).get(0).get(0))).plan());
    }

    /** The rows of the relation that can find a partner in a join with a staged table. */
    public Expression joinFilter(Sql join, Relation relation, String staged) {
        return !canPruneBy(staged)
                ? Expressions.alwaysTrue()
                : bind(join, TableNameHints.of(join))
                        .map(plan -> new JoinKeys(planReader(), lookup, staged).filter(plan, relation.marker()))
                        .orElse(Expressions.alwaysTrue());
    }

    /** The rows of a table that may have, in these fields, what a row of a staged table has in these values. */
    public Expression keyFilter(Schema schema, List<Integer> fields, String staged, List<Sql> values) {
        return canPruneBy(staged)
                ? new StagedKeys(lookup, staged).filter(schema, fields, values, analyzer)
                : Expressions.alwaysTrue();
    }

    private boolean canPruneBy(String staged) {
        return pruning && !analyzer.isAway(staged) && !leftEmpty.contains(staged);
    }

    /** The values that are equal in every pair of a join with a staged table. */
    public List<Pairing.Key> joinKeys(Sql join, Relation relation, String staged) {
        return bind(join, TableNameHints.of(join))
                .map(plan -> new JoinKeys(planReader(), lookup, staged).keys(plan, relation.marker()))
                .orElse(List.of());
    }

    public Read plan(Sql query, ScanFilters scanFilters) {
        return plan(query, scanFilters, ScanFilters.NONE);
    }

    /** The first demand chooses files, whose other rows a rewrite needs too. The second is worth testing on each row. */
    private Read plan(Sql query, ScanFilters scanFilters, ScanFilters ofRows) {
        scope.catalog()
                .checkOneMoment(relations.all().stream()
                        .flatMap(relation -> relation.contents() instanceof Contents.Stored stored
                                ? Stream.of(stored.table().id())
                                : Stream.empty())
                        .collect(Collectors.toSet()));
        var views = new ArrayList<Read.View>();
        for (Relation relation : relations.all()) {
            Source rows = relation.contents().plan(scanFilters.of(relation));
            Source source = rows instanceof Scan scan
                            && !scan.addressed()
                            && scanFilters.counted().contains(relation.marker())
                    ? new Source.Counted(scan)
                    : rows;
            Optional<Sql> bounds = source instanceof Scan stored
                    ? InstantBounds.of(ofRows.of(relation), stored.schema())
                    : Optional.empty();
            NeededRows needed = relation.contents() instanceof Contents.Stored stored
                    ? new NeededRows(
                            UuidPredicates.without(SchemaDrift.toLatest(scanFilters.of(relation), stored.table())),
                            Optional.ofNullable(scanFilters.limits().get(relation.marker())))
                    : NeededRows.ALL;
            relation.names().forEach(name -> views.add(new Read.View(name, source, bounds, needed)));
            if (scanFilters.filters().containsKey(relation.marker())
                    && relation.contents() instanceof Contents.Stored stored) {
                planned.add(new Planned(
                        stored.table(),
                        scanFilters.of(relation),
                        source instanceof Source.Counted counted ? counted.opened() : (Scan) source));
            }
        }
        return new Read(analyzer.admit(query), views);
    }

    /** The stand-ins will do, unless the query is one whose columns may depend on rows. */
    public List<Analyzer.Column> describe(Sql query) {
        if (bind(query, TableNameHints.of(query)).isPresent()) {
            return analyzer.describe(Read.of(query));
        }
        int before = planned.size();
        Read read = plan(query);
        planned.subList(before, planned.size()).clear();
        return analyzer.describe(read);
    }

    /**
     * Declares what a view's query reads. The check binds that query, and so every view below it. Unless the query may draw
     * values, which only its own plan shows, the check waits until DuckDB gives no plan for a statement.
     */
    public void declareView(Sql query, Runnable check) {
        TableNameHints mentions = TableNameHints.of(query);
        new Binder(scope, analyzer, relations, true).declareGuesses(mentions);
        if (mentions.generates() || !mentions.calls().isEmpty() || analyzer.hasDefinitions()) {
            check.run();
        } else {
            relations.postpone(check);
        }
    }

    public List<Planned> planned() {
        return List.copyOf(planned);
    }

    private Optional<PlanOperator> bind(Sql query, TableNameHints mentions) {
        relations.restore();
        return new Binder(scope, analyzer, relations, true).bind(query, mentions);
    }

    private PlanReader planReader() {
        return new PlanReader(
                marker -> relations
                        .find(marker)
                        .map(relation -> relation.contents().schema()),
                new ZoneOffsets(analyzer));
    }

    /**
     * All that a query reads.
     *
     * @param plan as DuckDB has bound it, with its views, unless it gives none
     * @param isVersioned whether it reads only the present rows of tables, and nothing that has no snapshots
     */
    public record Inputs(
            Optional<PlanOperator> plan, List<TableVersion> tables, List<TableIdentifier> views, boolean isVersioned) {}

    /** Says that the statement reads rows which the planner has made up, such as a listing of the catalog. */
    public void noteListing() {
        relations.noteListing();
    }

    /** The query must be the only one of its statement. */
    public Inputs inputs(Sql query) {
        relations.restore();
        Optional<PlanOperator> plan =
                new Binder(scope, analyzer, relations, false).bind(query, TableNameHints.of(query));
        Set<String> markers = plan.stream()
                .flatMap(root -> root.all(PlanOperator.class))
                .map(PlanOperator::marker)
                .collect(Collectors.toSet());
        List<Relation> read = relations.all().stream()
                .filter(relation -> plan.isEmpty() || markers.contains(relation.marker()))
                .toList();
        List<TableVersion> tables = read.stream()
                .flatMap(relation -> relation.contents() instanceof Contents.Stored stored
                                && relation.names()
                                        .contains(Scope.path(stored.table().id()))
                        ? Stream.of(stored.table())
                        : Stream.empty())
                .toList();
        return new Inputs(plan, tables, relations.views(), tables.size() == read.size() && !relations.hasListing());
    }

    /**
     * Plans a query of our own, whose text names each relation that it reads. If none of those has much to prune, DuckDB is not asked
     * for a plan, as that would take longer than the query.
     */
    public Read planOwn(Sql query) {
        Predicate<List<String>> isNamed =
                name -> query.text().contains(Sql.name(name).text());
        List<Relation> named = relations.all().stream()
                .filter(relation -> relation.names().stream().anyMatch(isNamed))
                .toList();
        Read all = named.stream()
                        .anyMatch(relation -> relation.contents() instanceof Contents.Stored stored
                                && !isTiny(stored.table().snapshot()))
                ? plan(query)
                : plan(
                        query,
                        new ScanFilters(named.stream()
                                .collect(Collectors.toMap(Relation::marker, relation -> Expressions.alwaysTrue()))));
        return new Read(
                all.query(),
                all.views().stream().filter(view -> isNamed.test(view.name())).toList());
    }

    private static boolean isTiny(@Nullable Snapshot snapshot) {
        Map<String, String> summary =
                snapshot == null ? Map.of() : Objects.requireNonNullElse(snapshot.summary(), Map.of());
        return PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, Long.MAX_VALUE) <= TINY_FILES
                && PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_FILE_SIZE_PROP, Long.MAX_VALUE)
                        <= TINY_BYTES;
    }
}
