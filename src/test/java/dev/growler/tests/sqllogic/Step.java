package dev.growler.tests.sqllogic;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/** One record of a script, and the line at which it starts. */
sealed interface Step {
    int line();

    /** {@code statement ok}, or {@code statement count N}. */
    record Success(int line, String sql, OptionalLong count) implements Step {}

    /** {@code statement error}: each fragment must occur in the message, in any letter case. */
    record Failure(int line, String sql, List<String> fragments) implements Step {}

    /** {@code query}: each row is its values, separated by tabs. */
    record Query(int line, String sql, int columns, boolean anyOrder, List<String> rows) implements Step {}

    /** {@code copy_file 'from' 'to'}: puts a file where no export may, as another program would. */
    record CopyFile(int line, Path from, Path to) implements Step {}

    /** A record after the line {@code skipif served: reason}, which does not hold through the server. */
    record Embedded(int line, Step step) implements Step {}

    record Reconnect(int line) implements Step {}
}
