package dev.growler.ingest.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.loads.LoadRecord;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import dev.growler.planner.statement.Arguments;
import dev.growler.spi.topic.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a routed load has done so far. It cannot know its tables before it reads, so a table without rows keeps that.
 * For topics, it is how far they have been read and how far each table has been fed: if one has been rolled back since,
 * the load goes back with it. For files that are routed at random, it is which tables have been fed.
 */
final class RoutedProgress {
    static final Name KEEPER = new Name(List.of("_growler_positions"), 0);

    /** Between a partition's key and a table's name. */
    private static final String TO = " -> ";

    /** In place of a partition's key. */
    private static final String FILES = "files";
    /** As a position: the table has had nothing. */
    private static final String NOTHING = "";

    private final TableLoader keeper;
    private final LoadContext context;
    private final boolean force;
    private final LoadRecord seen;
    private final String prefix;
    private final Map<String, LoadRecord> records = new HashMap<>();
    private final Map<String, String> changes = new HashMap<>();

    RoutedProgress(TableLoader keeper, Identifier column, LoadOptions options, LoadContext context) {
        this.force = options.force();
        this.keeper = keeper;
        this.context = context;
        this.seen = LoadRecords.of(keeper.existing(), force);
        this.prefix = UUID.nameUUIDFromBytes(
                        routing(column, options.shaping(), context).getBytes(UTF_8)) + " ";
    }

    /** Loads that may route otherwise keep their progress apart. One that is changed starts over, which doubles nothing. */
    private static String routing(Identifier column, LoadOptions.Shaping shaping, LoadContext context) {
        String sql = shaping.added()
                        .filter(added -> shaping.filter().isPresent()
                                || Names.fold(added.names()).contains(Names.fold(column.text())))
                        .map(added -> added.sql().text())
                        .orElse("")
                + shaping.filter().map(Sql::text).orElse("");
        List<List<@Nullable String>> variables = context.lookup()
                .rows(Sql.of(
                        "SELECT name, value FROM duckdb_variables() WHERE contains(lower(?), chr(39) || lower(name) || chr(39)) ORDER BY name ASC",
                        Sql.string(sql)));
        return List.of(
                        Names.fold(column.text()),
                        shaping.envelope(),
                        shaping.flatten().orElse(""),
                        sql,
                        variables)
                .toString();
    }

    /** The load's own position, and those of the tables that have less than they were fed. Empty ones are at the start. */
    List<Optional<TopicPosition>> starts(Topic.Partition partition) {
        String own = prefix + partition.key();
        var starts = new ArrayList<>(List.of(TopicPosition.in(seen, own)));
        PropertyUtil.propertiesWithPrefix(seen.positions(), own + TO).forEach((table, fed) -> {
            Optional<TopicPosition> has =
                    TopicPosition.in(records.computeIfAbsent(table, this::recordOf), partition.key());
            if (!fed.equals(NOTHING)
                    && has.filter(position -> position.covers(TopicPosition.parse(fed)))
                            .isEmpty()) {
                starts.add(has);
                changes.put(own + TO + table, has.map(TopicPosition::text).orElse(NOTHING));
            }
        });
        return starts;
    }

    /** Empty if the batch changes nothing. */
    Optional<TableLoad> after(List<TopicReader.Slice> batch, List<TableIdentifier> fed, Rejects rejects) {
        for (TopicReader.Slice slice : batch) {
            String own = prefix + slice.partition().key();
            String position = TopicPosition.after(slice).text();
            changes.put(own, position);
            fed.forEach(
                    table -> changes.put(own + TO + Sql.name(Scope.path(table)).text(), position));
        }
        return record(rejects);
    }

    /** The tables that earlier runs have fed from files. */
    List<Name> fedTables() {
        return PropertyUtil.propertiesWithPrefix(seen.positions(), prefix + FILES + TO).keySet().stream()
                .sorted()
                .map(table -> Arguments.tableName(table, 0))
                .filter(table -> context.scope().findTable(table.parts()).isPresent())
                .toList();
    }

    /** Each run stores a value of its own, so that two runs conflict even if they feed different tables. */
    Optional<TableLoad> afterFiles(List<TableIdentifier> fed, Rejects rejects) {
        changes.put(prefix + FILES, UUID.randomUUID().toString());
        fed.forEach(table ->
                changes.put(prefix + FILES + TO + Sql.name(Scope.path(table)).text(), FILES));
        return record(rejects);
    }

    private Optional<TableLoad> record(Rejects rejects) {
        changes.entrySet().removeAll(seen.positions().entrySet());
        if (changes.isEmpty()) {
            return Optional.empty();
        }
        SourceRows none = SourceRows.of(Sql.of("SELECT '' AS unused WHERE false"), context);
        return Optional.of(
                keeper.plan(PendingInput.upTo(changes, seen, false), (wanted, widen) -> none, List.of(), rejects)
                        .withTally(Optional.empty()));
    }

    private LoadRecord recordOf(String table) {
        return LoadRecords.of(
                context.scope().findTable(Arguments.tableName(table, 0).parts()).map(context.scope()::load), force);
    }
}
