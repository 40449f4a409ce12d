package dev.growler.ingest.load;

import dev.growler.catalog.loads.LoadRecord;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.spi.topic.Topic;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * One batch of topics' messages. It starts where the table that is furthest behind has stopped, and each table gets
 * only what it has not had. Its new positions are in its load record, and so in the commit of its rows.
 */
final class TopicSource implements LoadSource {
    private final TopicReader.Request request;
    private final LoadOptions options;
    private final LoadContext context;
    private final Consumer<String> notices;
    private List<TopicReader.Slice> batch = List.of();

    TopicSource(TopicReader.Request request, LoadOptions options, LoadContext context, Consumer<String> notices) {
        this.request = request;
        this.options = options;
        this.context = context;
        this.notices = notices;
    }

    @Override
    public void start(List<TableLoader> tables) {
        List<LoadRecord> records = tables.stream()
                .map(table -> LoadRecords.of(table.existing(), options.force()))
                .toList();
        fetch(partition -> records.stream()
                .map(record -> TopicPosition.in(record, partition.key()))
                .toList());
    }

    @Override
    public Function<List<TableIdentifier>, Optional<TableLoad>> startRouted(
            Identifier column, Function<Name, TableLoader> loaders, Rejects rejects) {
        var progress = new RoutedProgress(loaders.apply(RoutedProgress.KEEPER), column, options, context);
        fetch(progress::starts);
        return fed -> progress.after(batch, fed, rejects);
    }

    /** A partition without messages gets a position too, or those that it later gains and loses would go unnoticed. */
    @Override
    public PendingInput select(Optional<TableVersion> table) {
        LoadRecord seen = LoadRecords.of(table, options.force());
        Map<String, String> positions = batch.stream()
                .filter(slice -> had(slice, seen).orElse(-1L) < slice.next())
                .collect(Collectors.toMap(
                        slice -> slice.partition().key(),
                        slice -> TopicPosition.after(slice).text()));
        boolean isIdle = positions.isEmpty()
                || (table.isEmpty()
                        && batch.stream().allMatch(slice -> slice.messages().isEmpty()));
        return PendingInput.upTo(positions, seen, isIdle);
    }

    @Override
    public PendingInput all() {
        return PendingInput.untracked();
    }

    @Override
    public Input read(
            PendingInput selection, WantedTypes wanted, boolean widen, Optional<FileReader.Unwanted> unwanted) {
        List<TopicReader.Slice> unseen = batch.stream()
                .map(slice -> slice.from(had(slice, selection.note().seen()).orElse(0L)))
                .filter(slice -> !slice.messages().isEmpty())
                .toList();
        return context.reader()
                .read(
                        unseen.stream()
                                .map(slice -> new FileReader.Messages(slice.name(), slice.messages()))
                                .toList(),
                        new FileReader.Request(List.of(), options.files(), wanted, widen, unwanted));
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

    private void fetch(Function<Topic.Partition, List<Optional<TopicPosition>>> starts) {
        batch = context.topics()
                .next(
                        request,
                        (name, partition) -> starts.apply(partition).stream()
                                .map(start -> start.filter(position -> holds(name, position.whyLost(partition)))
                                        .map(TopicPosition::cursor)
                                        .orElse(Topic.Cursor.at(partition.first())))
                                .min(Comparator.comparingLong(Topic.Cursor::offset))
                                .orElseThrow());
    }

    private Optional<Long> had(TopicReader.Slice slice, LoadRecord record) {
        return TopicPosition.in(record, slice.partition().key())
                .filter(position -> holds(slice.name(), position.whyForeign(slice.partition())))
                .map(TopicPosition::offset);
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
