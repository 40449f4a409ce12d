package dev.growler.executor.check;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a check has found wrong. It keeps the first few, and counts the rest. */
final class Problems implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN = 10;
    private static final Set<SqlState> NO_DAMAGE = Set.of(
            SqlState.CANCELLED,
            SqlState.OUT_OF_MEMORY,
            SqlState.NOT_SUPPORTED,
            SqlState.CLUSTER_FAILED,
            SqlState.INTERNAL_ERROR);

    /** After an error, DuckDB's transaction is of no more use. */
    private static final class Stop extends GrowlerException {
        private static final long serialVersionUID = 1L;
        private final Problems found;

        Stop(Problems found) {
            super(
                    SqlState.DAMAGED_TABLE,
                    found.message() + "\nThe check stopped at a file that cannot be read, so there may be more");
            this.found = found;
        }
    }

    private final String table;
    private final List<String> shown = new ArrayList<>();
    private long count;

    Problems(String table) {
        this.table = table;
    }

    void add(String file, String problem) {
        add(file + ": " + problem);
    }

    void addAll(Problems others) {
        others.shown.forEach(this::add);
        count += others.count - others.shown.size();
    }

    /** For a reader's failure, whose message names its file. One that is not the table's fault stays as it is. */
    GrowlerException stoppedBy(GrowlerException failure) {
        if (NO_DAMAGE.contains(failure.state())) {
            return failure;
        }
        if (failure instanceof Stop part) {
            addAll(part.found);
        } else {
            add(failure.getMessage().replace("Cannot read table " + table + ": ", ""));
        }
        return new Stop(this);
    }

    void failIfAny() {
        if (count > 0) {
            throw new GrowlerException(SqlState.DAMAGED_TABLE, message());
        }
    }

    private String message() {
        var message = new StringBuilder("Table " + table + " is damaged:");
        shown.forEach(problem -> message.append("\n  ").append(problem));
        if (count > shown.size()) {
            message.append("\n  and ").append(count - shown.size()).append(" more");
        }
        return message.toString();
    }

    private void add(String problem) {
        if (count++ < SHOWN) {
            shown.add(problem);
        }
    }
}
