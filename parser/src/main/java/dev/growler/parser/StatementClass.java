package dev.growler.parser;

import dev.growler.common.GrowlerException;

/** Who reads a statement. */
sealed interface StatementClass {
    /** DuckDB, for rows. */
    record ToQuery() implements StatementClass {}

    /** DuckDB, for its effect on the connection or on a file. */
    record ToNative() implements StatementClass {}

    record ToAttachments() implements StatementClass {}

    record ToGrammar(boolean returnsRows) implements StatementClass {}

    /** An EXPLAIN of the statement that starts at the given token and takes the given route. */
    record Explained(boolean analyze, int start, StatementClass route) implements StatementClass {}

    record Refused(GrowlerException error) implements StatementClass {}
}
