package dev.growler.planner.plan;

import dev.growler.common.Sql;
import java.util.List;

/** The hidden columns that say where a row is stored. */
public final class RowAddress {
    /** Starts every name that we add to a user's query, or to their connection. */
    public static final String HIDDEN = "__growler";

    /** The alias of our own scans of a user's Parquet files, which mend what DuckDB misreads. */
    public static final String OWN_SCAN = HIDDEN + "_scan";

    /** The alias of a file's scan of which every row is stored, so that a check of its first rows would not do. */
    public static final String STORED_SCAN = HIDDEN + "_stored";

    /** The index of the row's file in its scan. */
    public static final Sql FILE = Sql.name(HIDDEN + "_file");

    public static final String POSITION_NAME = HIDDEN + "_position";
    public static final Sql POSITION = Sql.name(POSITION_NAME);

    /** The row's lineage, which format version 3 keeps: its id, and the commit that last changed it. */
    public static final Sql ROW_ID = Sql.name(HIDDEN + "_row_id");

    public static final Sql SEQUENCE = Sql.name(HIDDEN + "_sequence");

    /** The two columns that tell one stored row from another, as a list. */
    public static final Sql KEY = Sql.list(List.of(FILE, POSITION));

    /** Those of {@link #columns}. */
    public static final List<String> NAMES =
            List.of(HIDDEN + "_file", POSITION_NAME, HIDDEN + "_row_id", HIDDEN + "_sequence");

    private RowAddress() {}

    /** All of them, in order. Each is a BIGINT. */
    public static List<Sql> columns() {
        return NAMES.stream().map(Sql::name).toList();
    }

    /** The address of a row that is not stored yet, as a select list. */
    public static Sql none() {
        return Sql.list(columns(), column -> Sql.of("CAST(NULL AS BIGINT)"));
    }
}
