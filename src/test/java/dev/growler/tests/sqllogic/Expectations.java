package dev.growler.tests.sqllogic;

import dev.growler.common.SqlState;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** Compares what a script's statements did with what the script expects. */
record Expectations(Path script, Profile profile) {
    void check(Step.Success step, Outcome actual) {
        if (step.count().isPresent()) {
            checkEqual(step, step.sql(), new Outcome.Count(step.count().getAsLong()), actual);
        } else if (actual instanceof Outcome.Refused) {
            throw mismatch(step, step.sql(), "success", actual);
        }
    }

    void check(Step.Query step, Outcome outcome) {
        Outcome actual = step.sql().startsWith("EXPLAIN") && outcome instanceof Outcome.Rows plan
                ? withoutPlaces(plan)
                : outcome;
        Outcome.Rows expected = new Outcome.Rows(step.columns(), step.rows());
        if (actual instanceof Outcome.Rows served && !served.types().isEmpty()) {
            expected = ServedValues.respell(expected, served.types(), false);
            actual = ServedValues.respell(served, served.types(), true);
        }
        if (step.anyOrder() && actual instanceof Outcome.Rows rows) {
            checkEqual(step, step.sql(), expected.sorted(), rows.sorted());
        } else {
            checkEqual(step, step.sql(), expected, actual);
        }
    }

    void check(Step.Failure step, Outcome actual) {
        if (!(actual instanceof Outcome.Refused refused)) {
            throw mismatch(step, step.sql(), "an error", actual);
        }
        SQLException error = refused.error();
        if (SqlState.INTERNAL_ERROR.code().equals(error.getSQLState())) {
            throw mismatch(step, step.sql(), "an error in the user's terms, not an internal one", actual);
        }
        String message = String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT);
        for (String fragment : step.fragments()) {
            if (!message.contains(fragment.toLowerCase(Locale.ROOT))) {
                throw mismatch(step, step.sql(), "an error that says: " + fragment, actual);
            }
        }
    }

    /** With a cluster, EXPLAIN also says where each part runs. */
    private Outcome withoutPlaces(Outcome.Rows plan) {
        return profile.properties().containsKey("cluster")
                ? new Outcome.Rows(
                        plan.columns(),
                        plan.rows().stream()
                                .filter(row -> !row.matches("(On the cluster|On the driver|Broadcast): .*"))
                                .toList())
                : plan;
    }

    private void checkEqual(Step step, String sql, Outcome expected, Outcome actual) {
        if (!expected.equals(actual)) {
            throw mismatch(step, sql, expected.describe(), actual);
        }
    }

    private AssertionError mismatch(Step step, String sql, String expected, Outcome actual) {
        return new AssertionError(
                "%s:%d: (%s profile)\n%s\nExpected: %s\nActual: %s"
                        .formatted(script, step.line(), profile.name(), sql, expected, actual.describe()),
                actual instanceof Outcome.Refused refused ? refused.error() : null);
    }
}
