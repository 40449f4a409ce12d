package dev.growler.executor.duck;

import dev.growler.common.Sql;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * DuckDB's I/O threads are off, as with them a COPY that fails or is cancelled midway can deadlock. But a recursive
 * query waits for its reads without running them, and so may wait for ever unless it has one.
 */
final class IoThreads {
    static final String SETTING = "async_threads";

    private static final Pattern RECURSION = Pattern.compile("\\brecursive\\b(?!\\s*:?=)", Pattern.CASE_INSENSITIVE);

    private IoThreads() {}

    static boolean areNeededBy(Sql sql) {
        return RECURSION.matcher(sql.text()).find();
    }

    /** Tells whether it did, which it does not if the user has chosen some. */
    static boolean startOne(Duck duck) {
        return duck.value(Sql.of("SELECT current_setting(?)", Sql.string(SETTING)))
                        .equals("0")
                && duck.configure(SETTING, Optional.of("1"));
    }

    static void stop(Duck duck) {
        duck.configure(SETTING, Optional.of("0"));
    }
}
