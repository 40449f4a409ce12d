package dev.growler.planner.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.TableVersion;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecord;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.topic.Topic;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.plan.TableLoad;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One batch of topics' messages. It starts where the table that is furthest behind has stopped, and each table gets
 * only what it has not had. Its new positions are in its load record, and so in the commit of its rows.
 */
final class TopicOrigin implements Origin {
    /** A routed load cannot know its tables before it reads, so this one, which has no rows, remembers how far it got. */
    private static final Name KEEPER = new Name(List.of("_growler_positions"), 0);

    private final TopicReader.Request request;
    private final LoadOptions options;
    private final PlanContext context;
    private final Consumer<String> notices;
    private List<TopicReader.Slice> batch = List.of();

    TopicOrigin(TopicReader.Request request, LoadOptions options, PlanContext context, Consumer<String> notices) {
        this.request = request;
        this.options = options;
        this.context = context;
        this.notices = notices;
    }

    @Override
    public void start(List<TableLoader> tables) {
        fetch(tables.stream().map(table -> Selection.recordOf(table.existing())).toList(), "");
    }

    /** Loads that may route otherwise keep their positions apart. One that is changed starts over, which doubles nothing. */
    @Override
    public Optional<TableLoad> startRouted(Identifier column, Function<Name, TableLoader> loaders, Rejects rejects) {
        LoadOptions.Shaping shaping = options.shaping();
        List<Object> routing = List.of(
                Names.fold(column.text()),
                shaping.envelope(),
                shaping.flatten().orElse(""),
                shaping.added().map(added -> added.sql().text()).orElse(""),
                shaping.filter().map(Sql::text).orElse(""));
        String prefix = UUID.nameUUIDFromBytes(routing.toString().getBytes(UTF_8)) + " ";
        TableLoader keeper = loaders.apply(KEEPER);
        fetch(List.of(Selection.recordOf(keeper.existing())), prefix);
        Sql none = Sql.of("SELECT '' AS unused WHERE false");
        return Optional.of(select(keeper.existing(), prefix))
                .filter(selection -> !selection.isRepeat())
                .map(selection -> keeper.plan(
                                selection, (wanted, widen) -> SourceRows.of(none, context), List.of(), rejects)
                        .with(summary())
                        .withTally(Optional.empty()));
    }

    @Override
    public Selection select(Optional<TableVersion> table) {
        return select(table, "");
    }

    @Override
    public Selection all() {
        return Selection.untracked();
    }

    @Override
    public Input read(
            Selection selection, FileReader.Wanted wanted, boolean widen, Optional<FileReader.Unwanted> unwanted) {
        List<TopicReader.Slice> unseen = batch.stream()
                .map(slice -> slice.from(had(slice, selection.note().seen(), "").orElse(0L)))
                .filter(slice -> !slice.messages().isEmpty())
                .toList();
        return context.probe()
                .files()
                .read(unseen, new FileReader.Request(List.of(), options.files(), wanted, widen, unwanted));
    }

    @Override
    public boolean readsTables() {
        return false;
    }

    @Override
    public Map<String, String> summary() {
        return Map.of(
                "growler.lag",
                String.valueOf(batch.stream().mapToLong(TopicReader.Slice::lag).sum()));
    }

    private void fetch(List<LoadRecord> records, String prefix) {
        batch = context.probe()
                .topics()
                .next(
                        request,
                        (name, partition) -> records.stream()
                                .mapToLong(record -> position(partition, record, prefix)
                                        .filter(position -> holds(name, position.whyLost(partition)))
                                        .map(TopicPosition::offset)
                                        .orElse(partition.first()))
                                .min()
                                .orElseThrow());
    }

    /** A partition without messages gets a position too, or those that it later gains and loses would go unnoticed. */
    private Selection select(Optional<TableVersion> table, String prefix) {
        LoadRecord seen = Selection.recordOf(table);
        Map<String, String> positions = batch.stream()
                .filter(slice -> had(slice, seen, prefix).orElse(-1L) < slice.next())
                .collect(Collectors.toMap(
                        slice -> prefix + slice.partition().key(),
                        slice -> new TopicPosition(slice.partition().identity(), slice.next()).text()));
        boolean isIdle = positions.isEmpty()
                || (table.isEmpty()
                        && batch.stream().allMatch(slice -> slice.messages().isEmpty()));
        return new Selection(
                List.of(),
                List.of(),
                0,
                new LoadNote(seen, new LoadRecord(Map.of(), Set.of(), positions), false),
                isIdle);
    }

    private Optional<Long> had(TopicReader.Slice slice, LoadRecord record, String prefix) {
        return position(slice.partition(), record, prefix)
                .filter(position -> holds(slice.name(), position.whyForeign(slice.partition())))
                .map(TopicPosition::offset);
    }

    private static Optional<TopicPosition> position(Topic.Partition partition, LoadRecord record, String prefix) {
        return Optional.ofNullable(record.positions().get(prefix + partition.key()))
                .map(TopicPosition::parse);
    }

    /** Only force gives up a position. */
    private boolean holds(String partition, Optional<String> objection) {
        objection.ifPresent(reason -> {
            if (!options.force()) {
                throw new GrowlerException(
                        SqlState.NOT_READY,
                        "Cannot go on with partition %s: %s. To go on from its oldest message all the same, add force = true"
                                .formatted(partition, reason));
            }
            notices.accept("Partition %s goes on from its oldest message: %s".formatted(partition, reason));
        });
        return objection.isEmpty();
    }
}
