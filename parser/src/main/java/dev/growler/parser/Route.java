package dev.growler.parser;

import dev.growler.common.GrowlerException;

/** Who reads a statement. */
sealed interface Route {
    /** DuckDB, for rows. */
    record ToQuery() implements Route {}

    /** DuckDB, for its effect on the connection or on a file. */
    record ToNative() implements Route {}

    record ToAttachments() implements Route {}

    record ToGrammar(boolean returnsRows) implements Route {}

    /** An EXPLAIN of the statement that starts at the given token and takes the given route. */
    record Explained(boolean analyze, int start, Route route) implements Route {}

    record Refused(GrowlerException error) implements Route {}
}
