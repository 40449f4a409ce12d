package dev.growler.planner.plan;

import dev.growler.common.Sql;

/**
 * The relation that UPDATE, DELETE and MERGE all lower to. Each row has the {@link RowAddress} of the row that it
 * removes (NULL for an insert), whether it adds a row, and then that row's columns, unless the statement only deletes.
 */
public final class Changes {
    public static final String TABLE = RowAddress.HIDDEN + "_changes";
    public static final Sql ADDS = Sql.name(RowAddress.HIDDEN + "_adds");

    private Changes() {}
}
