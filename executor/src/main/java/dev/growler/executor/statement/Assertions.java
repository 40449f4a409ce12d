package dev.growler.executor.statement;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs ASSERT. */
final class Assertions {
    private static final int SHOWN_ROWS = 10;
    private static final int SHOWN_CHARS = 200;

    private Assertions() {}

    /** Gives the notice of a failure that only warns. */
    static List<String> check(Plan.Assertion assertion, Lookup lookup) {
        Optional<String> failure = (assertion.ofEmptiness()
                        ? offenders(assertion.read(), lookup)
                        : untruth(assertion.read(), lookup))
                .map(finding -> "Assertion failed: " + assertion.message() + finding);
        if (failure.isPresent() && !assertion.warns()) {
            throw new GrowlerException(SqlState.ASSERTION_FAILED, failure.get());
        }
        return failure.map(text -> "Warning: " + text).stream().toList();
    }

    private static Optional<String> untruth(Read condition, Lookup lookup) {
        List<List<@Nullable String>> rows = lookup.rows(condition.with(Sql.of("FROM (?) LIMIT 2", condition.query())));
        if (rows.size() != 1 || rows.get(0).size() != 1) {
            throw new GrowlerException(
                    SqlState.CARDINALITY_VIOLATION, "The condition of an ASSERT must give one value");
        }
        String value = rows.get(0).get(0);
        return "true".equals(value) ? Optional.empty() : Optional.of(value == null ? " (the condition is NULL)" : "");
    }

    private static Optional<String> offenders(Read query, Lookup lookup) {
        Sql first = Sql.of(
                "SELECT CAST(struct_pack(*COLUMNS(*)) AS VARCHAR) FROM (?) LIMIT ?",
                query.query(),
                Sql.number(SHOWN_ROWS + 1));
        List<String> rows = lookup.rows(query.with(first)).stream()
                .map(row -> "\n  " + shortened(requireNonNull(row.get(0))))
                .toList();
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                rows.size() > SHOWN_ROWS
                        ? "\nThe first %d offending rows:%s"
                                .formatted(SHOWN_ROWS, String.join("", rows.subList(0, SHOWN_ROWS)))
                        : "\n%s:%s".formatted(Words.count(rows.size(), "offending row"), String.join("", rows)));
    }

    private static String shortened(String row) {
        return row.codePointCount(0, row.length()) > SHOWN_CHARS
                ? row.substring(0, row.offsetByCodePoints(0, SHOWN_CHARS)) + "..."
                : row;
    }
}
