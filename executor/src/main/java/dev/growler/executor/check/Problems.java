package dev.growler.executor.check;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a check has found wrong. It keeps the first few, and counts the rest. */
final class Problems {
    private static final int SHOWN = 10;

    private final String table;
    private final List<String> shown = new ArrayList<>();
    private long count;

    Problems(String table) {
        this.table = table;
    }

    void add(String file, String problem) {
        add(file + ": " + problem);
    }

    /** For a reader's failure, whose message names its file. One that is not the table's fault is thrown again. */
    void add(GrowlerException failure) {
        if (Set.of(SqlState.CANCELLED, SqlState.OUT_OF_MEMORY, SqlState.NOT_SUPPORTED, SqlState.INTERNAL_ERROR)
                .contains(failure.state())) {
            throw failure;
        }
        add(failure.getMessage().replace("Cannot read table " + table + ": ", ""));
    }

    void failIfAny() {
        if (count > 0) {
            throw failure("");
        }
    }

    GrowlerException failure(String remark) {
        var message = new StringBuilder("Table " + table + " is damaged:");
        shown.forEach(problem -> message.append("\n  ").append(problem));
        if (count > shown.size()) {
            message.append("\n  and ").append(count - shown.size()).append(" more");
        }
        return new GrowlerException(SqlState.DAMAGED_TABLE, message + remark);
    }

    private void add(String problem) {
        if (count++ < SHOWN) {
            shown.add(problem);
        }
    }
}
