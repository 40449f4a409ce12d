package dev.growler.executor.session;

/** The faster ways of running a statement that can fail where the plain way would not, or without telling why. */
public enum Optimization {
    /** A query's rows are computed as they are read. DuckDB's driver then loses the text of an early error. */
    STREAM_RESULTS,
    /** A short query of small tables runs without being planned first. */
    SKIP_PLANNING,
    /** Of remote files, only the columns that the query seems to use are fetched. */
    FETCH_USED_COLUMNS,
    /** Columns that are read again and again come from decoded copies, which may lack a column that the query does use. */
    READ_DECODED,
    /** A load's types come from the start of its files, and DuckDB reads the rest. */
    SAMPLE_FILES,
    /** The entries of a batch are written at once. */
    COMBINE_BATCH;

    /** Ends an attempt that has failed through one. The next runs without any, and succeeds or tells the real error. */
    public static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Failed(Optimization optimization) {
            super(optimization.name());
        }
    }
}
