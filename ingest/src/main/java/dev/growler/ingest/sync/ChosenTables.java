package dev.growler.ingest.sync;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.ingest.mirror.SyncOptions;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.SourceTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The source's tables that a SYNC works on. Those that were there at its start must all succeed. One that appears
 * later joins them only once it has been copied, so that a follower goes on without it if it is refused.
 */
final class ChosenTables {
    /** Trying a refused table again takes a tenth of the time at most. */
    private static final int REST_AFTER_REFUSAL = 9;

    private final SyncOptions options;
    private final Set<String> admitted = new HashSet<>();
    private final Map<String, Instant> nextTries = new HashMap<>();

    ChosenTables(SyncOptions options, Database database) {
        this.options = options;
        List<SourceTable> tables = all(database);
        options.tables().checkEachIsUsed(tables, options.source());
        options.textColumns().checkEachIsUsed(tables, options.source());
        tables.forEach(table -> admitted.add(table.fullName()));
    }

    /** As they are defined now. */
    List<SourceTable> in(Database database) {
        return all(database).stream()
                .filter(table -> admitted.contains(table.fullName()))
                .toList();
    }

    /** For a follower that starts again: the tables that it has never copied are new to it. */
    void deferUncopied(Database database, Predicate<SourceTable> isCopied) {
        Set<String> copied = in(database).stream()
                .filter(isCopied)
                .map(SourceTable::fullName)
                .collect(Collectors.toSet());
        if (!copied.isEmpty()) {
            admitted.retainAll(copied);
        }
    }

    /** Has the mode copy each new table, and tells of those that it refuses. */
    void admitNew(Database database, SyncMode mode, SyncSteps steps) {
        List<SourceTable> tables = all(database);
        admitted.retainAll(tables.stream().map(SourceTable::fullName).collect(Collectors.toSet()));
        for (SourceTable table : tables) {
            Instant start = Instant.now();
            if (start.isBefore(nextTries.getOrDefault(table.fullName(), start)) || !admitted.add(table.fullName())) {
                continue;
            }
            try {
                mode.add(table);
            } catch (GrowlerException e) {
                admitted.remove(table.fullName());
                steps.checkCancelled();
                if (e.state() == SqlState.CANNOT_CONNECT || e.state() == SqlState.CANCELLED) {
                    throw e;
                }
                Instant end = Instant.now();
                nextTries.put(
                        table.fullName(), end.plus(Duration.between(start, end).multipliedBy(REST_AFTER_REFUSAL)));
                steps.notice("The new table %s is not synced, and will be tried again. %s"
                        .formatted(table.fullName(), e.getMessage()));
            }
        }
    }

    private List<SourceTable> all(Database database) {
        return options.tables().in(database).stream()
                .map(options.textColumns()::appliedTo)
                .toList();
    }
}
