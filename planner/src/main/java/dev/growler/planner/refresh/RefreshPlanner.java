package dev.growler.planner.refresh;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Refresh;
import dev.growler.planner.derived.Freshness;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.derived.QuerySettings;
import dev.growler.planner.derived.RefreshRecord;
import dev.growler.planner.derived.SourceVersion;
import dev.growler.planner.incremental.DeltaWork;
import dev.growler.planner.incremental.NotIncremental;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Chooses how a materialized view is brought up to date, and plans that. */
public final class RefreshPlanner implements DeltaWork.Sources {
    /** With fewer rows in all its sources, either way takes no time, and the incremental one writes less. */
    private static final long SMALL = 20_000;

    private final MaterializedView view;
    private final Refresh.Way way;
    private final PlanContext context;
    private final QuerySettings settings;
    private final Freshness freshness;
    private final DeltaWork work;
    private final ViewQuery query;

    private RefreshPlanner(
            MaterializedView view, Refresh.Way way, Freshness freshness, QuerySettings settings, PlanContext context) {
        this.view = view;
        this.way = way;
        this.context = context;
        this.settings = settings;
        this.freshness = freshness;
        this.work = new DeltaWork(context, this);
        this.query = new ViewQuery(view, settings, work, context);
    }

    /** Empty if there is nothing to do. It reads only metadata. */
    public static Optional<RefreshPlanner> ifDue(
            MaterializedView view, Refresh.Way way, boolean awaitsSources, PlanContext context) {
        QuerySettings settings = QuerySettings.of(context.lookup());
        var freshness = new Freshness(view, context.catalog(), settings);
        try {
            return way == Refresh.Way.FULL || awaitsSources || freshness.isDue()
                    ? Optional.of(new RefreshPlanner(view, way, freshness, settings, context))
                    : Optional.empty();
        } catch (GrowlerException e) {
            List<String> reshaped =
                    freshness.reshaped().stream().map(SourceVersion::name).toList();
            throw failure(
                    view,
                    e,
                    reshaped.isEmpty()
                            ? ""
                            : ", as the columns of %s have changed".formatted(String.join(" and ", reshaped)));
        }
    }

    /** The first refresh of a view. */
    public static Plan first(MaterializedView view, PlanContext context) {
        RefreshPlanner planner =
                ifDue(view, Refresh.Way.CHEAPEST, true, context).orElseThrow();
        return planner.full(planner.whyFull().orElseThrow());
    }

    /** The failure with the view's name, and without its offset, which would be one in the view's text. */
    public static GrowlerException failure(MaterializedView view, GrowlerException cause, String circumstance) {
        return cause.state() == SqlState.CANCELLED
                ? cause
                : new GrowlerException(
                        cause.state(),
                        "Cannot refresh materialized view %s%s: %s"
                                .formatted(view.id(), circumstance, cause.getMessage()),
                        cause);
    }

    /** Why all rows are to be computed. If the statement says INCREMENTAL, that is an error. */
    public Optional<String> whyFull() {
        if (way == Refresh.Way.FULL) {
            return Optional.of("FULL was asked for");
        }
        Optional<String> reason = query.unrepeatable().or(freshness::obstacle).or(this::obstacleInQuery);
        reason.ifPresent(this::checkMayBeFull);
        return reason;
    }

    public void checkMayBeFull(String reason) {
        if (way == Refresh.Way.INCREMENTAL) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot refresh materialized view %s incrementally, because %s".formatted(view.id(), reason));
        }
    }

    public Plan.Refresh full(String reason) {
        return plan(new ViewWrites(query.shape(), work, context).replace(query.allRows()), Optional.of(reason));
    }

    /** It works the changes out as it plans, and throws {@link NotIncremental} if the view lacks a row that should go. */
    public Plan.Refresh incremental() {
        return plan(new ViewWrites(query.shape(), work, context).change(query.derivation()), Optional.empty());
    }

    @Override
    public Optional<TableVersion> before(TableVersion table) {
        return freshness.before(recorded(table));
    }

    @Override
    public void checkColumns(TableVersion table, Predicate<String> isUsed) {
        Schema earlier = table.metadata().schemasById().get(recorded(table).schemaId());
        Function<Schema, List<Types.NestedField>> used = schema -> schema.columns().stream()
                .filter(column -> isUsed.test(column.name()))
                .map(column -> Types.NestedField.optional(column.fieldId(), column.name(), column.type()))
                .toList();
        if (earlier == null || !used.apply(earlier).equals(used.apply(table.schema()))) {
            throw new NotIncremental("the columns of table %s have changed".formatted(table.id()));
        }
    }

    @Override
    public void checkWorthwhile(String reason) {
        if (way != Refresh.Way.INCREMENTAL && sourceRows() >= SMALL) {
            throw new NotIncremental(reason);
        }
    }

    private Optional<String> obstacleInQuery() {
        try {
            query.derivation().check();
            if (freshness.changedRows() > sourceRows() / 3) {
                checkWorthwhile("so many rows of its sources have changed that this is cheaper");
            }
            return Optional.empty();
        } catch (NotIncremental e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private long sourceRows() {
        return query.inputs().tables().stream()
                .mapToLong(table -> Ancestry.rowsOf(table.snapshot()))
                .sum();
    }

    private SourceVersion recorded(TableVersion table) {
        return freshness
                .recorded(table)
                .orElseThrow(() -> new NotIncremental("its last refresh did not read table " + table.id()));
    }

    private Plan.Refresh plan(Plan.Write write, Optional<String> reason) {
        Stream<RefreshRecord.Used> views =
                query.inputs().views().stream().map(id -> RefreshRecord.Used.view(id, context.catalog()));
        var record = new RefreshRecord(
                Instant.now(),
                reason,
                view.fingerprint(),
                Optional.of(settings.zone()).filter(zone -> query.dependsOnZone()),
                settings.others(),
                query.unrepeatable().isEmpty(),
                query.inputs().tables().stream().map(SourceVersion::of).toList(),
                Stream.concat(views, context.routines().used().stream().map(RefreshRecord.Used::routine))
                        .toList());
        TableVersion table = query.shape().table();
        return new Plan.Refresh(
                view.id(),
                query.inputs().tables().stream().map(TableVersion::id).toList(),
                table.schema().sameSchema(view.table().schema())
                        ? List.of()
                        : List.of(new CatalogEdit.ChangeTable(view.id(), new MetadataChange(table.metadata()))),
                write,
                record.text());
    }
}
