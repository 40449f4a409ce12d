package dev.growler.catalog.loads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;

/**
 * Lists the files of {@link KeyRun}s among a table's statistics, since orphan removal spares only what the metadata
 * reaches. Each stands under a negative id, which no snapshot has, so no engine reads it and no expiry removes it.
 */
public final class RunPins {
    private RunPins() {}

    public static boolean isPin(StatisticsFile file) {
        return file.snapshotId() < 0 && file.path().contains("/" + KeyRun.FOLDER + "/");
    }

    /** The table with the pins that its records call for. */
    public static TableMetadata set(TableMetadata table) {
        return set(StoredHistory.read(table), table);
    }

    static TableMetadata set(LoadHistory history, TableMetadata table) {
        var missing = new HashMap<String, KeyRun.File>();
        history.runs().flatMap(run -> run.files().stream()).forEach(file -> missing.put(file.name(), file));
        TableMetadata.Builder pinned = TableMetadata.buildFrom(table);
        for (StatisticsFile file : table.statisticsFiles()) {
            if (isPin(file) && missing.remove(file.path().substring(file.path().lastIndexOf('/') + 1)) == null) {
                pinned.removeStatistics(file.snapshotId());
            }
        }
        missing.forEach((name, file) -> pinned.setStatistics(new GenericStatisticsFile(
                UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getMostSignificantBits() | Long.MIN_VALUE,
                file.location(table),
                file.bytes(),
                0,
                List.of())));
        return pinned.build();
    }
}
