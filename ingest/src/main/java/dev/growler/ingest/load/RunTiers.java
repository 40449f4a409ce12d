package dev.growler.ingest.load;

import dev.growler.catalog.loads.KeyRun;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the runs that a new one takes in. Four runs of about one size become one, so that there are few of them, and
 * each key is written again only a few times.
 */
final class RunTiers {
    private static final int FAN_IN = 4;
    private static final long FIRST_TIER_ROWS = 1 << 10;
    /** A run of this size is never merged again, which bounds the work of any one load. */
    private static final long FINAL_ROWS = 1 << 20;

    private RunTiers() {}

    static List<KeyRun> toMerge(List<KeyRun> runs, long newRows) {
        var merged = new ArrayList<KeyRun>();
        long rows = newRows;
        for (long low = 0, high = FIRST_TIER_ROWS; high <= FINAL_ROWS; low = high, high *= FAN_IN) {
            List<KeyRun> tier = between(runs, low, high);
            if (rows >= low && rows < high && tier.size() + 1 >= FAN_IN) {
                merged.addAll(tier);
                rows += tier.stream().mapToLong(KeyRun::rows).sum();
            }
        }
        return merged;
    }

    private static List<KeyRun> between(List<KeyRun> runs, long low, long high) {
        return runs.stream()
                .filter(run -> run.rows() >= low && run.rows() < high)
                .toList();
    }
}
