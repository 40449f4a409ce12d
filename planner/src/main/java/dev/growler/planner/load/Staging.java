package dev.growler.planner.load;

import dev.growler.planner.context.Probe;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;

/** The temporary tables of one load. */
final class Staging {
    private final Probe probe;
    private int tables;

    Staging(Probe probe) {
        this.probe = probe;
    }

    /** Gives the new table's name. Its {@code rowid} follows the rows' order. */
    String stage(Read rows) {
        String name = RowAddress.HIDDEN + "_load" + tables++;
        probe.stage(name, rows);
        return name;
    }
}
