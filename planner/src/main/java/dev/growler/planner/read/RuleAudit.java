package dev.growler.planner.read;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.RepeatedKeys;
import dev.growler.planner.rules.RowRules;
import dev.growler.planner.rules.TableRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Looks for stored rows that break a table's rules. Each finding is the end of a sentence. */
public record RuleAudit(Scan rows, TableRules rules, Lookup lookup) {
    private static final List<String> VIEW = List.of("temp", "main", RowAddress.HIDDEN + "_audited");

    /** What is wrong with some row, and the state of an error about it. */
    public record Finding(SqlState state, String text) {
        public GrowlerException refusing(String deed) {
            return new GrowlerException(state, "Cannot " + deed + ": " + text);
        }
    }

    /** Of all the rows of a version of a table. */
    public static RuleAudit of(TableVersion table, Lookup lookup) {
        return new RuleAudit(
                ScanPlanner.plan(table, Expressions.alwaysTrue(), false), TableRules.of(table.metadata()), lookup);
    }

    /** One finding for each enforced key that has a duplicate, and one for the first row that breaks any other rule. */
    public List<Finding> all(String table) {
        return Stream.concat(rules.enforcedKeys(table).stream().flatMap(key -> of(key).stream()), ofRows().stream())
                .toList();
    }

    public Optional<Finding> of(Constraint constraint) {
        if (!constraint.isKey()) {
            RuleSettings.check(constraint.condition().stream().toList(), rules.schema(), lookup);
            return first(List.of(RowRules.ofCheck(constraint, rules, RuleAudit::named)));
        }
        List<Sql> key = rules.keyOf(constraint, RuleAudit::named);
        return ask(Sql.of(
                        "SELECT ? FROM ? WHERE ? GROUP BY ? HAVING count(*) > 1 LIMIT 1",
                        rules.describe(constraint.columns(), key),
                        Sql.name(VIEW),
                        RepeatedKeys.isComplete(key),
                        Sql.list(key)))
                .map(row -> new Finding(
                        SqlState.UNIQUE_VIOLATION,
                        "more than one row has %s, which violates the %s".formatted(row.get(0), constraint.label())));
    }

    /** Of the rules that are about one row. */
    public Optional<Finding> ofRows() {
        RuleSettings.check(rules, lookup);
        return first(RowRules.ofStored(rules, RuleAudit::named));
    }

    public Optional<Finding> ofGenerated(Types.NestedField column) {
        RuleSettings.check(rules.generation(column).stream().toList(), rules.schema(), lookup);
        return first(List.of(RowRules.ofGenerated(column, rules, RuleAudit::named)));
    }

    public Optional<Finding> ofDeclaredType(Types.NestedField column) {
        return first(RowRules.ofDeclaredType(column, rules, named(column)));
    }

    private Optional<Finding> first(List<RowRules.Failure> failures) {
        if (failures.isEmpty()) {
            return Optional.empty();
        }
        Sql arms = Sql.join(
                " ",
                failures.stream()
                        .map(failure -> Sql.of(
                                "WHEN ? THEN [?, ?]",
                                failure.test(),
                                Sql.string(failure.state().name()),
                                failure.message()))
                        .toList());
        return ask(Sql.of(
                        "SELECT found[1], found[2] FROM (SELECT CASE ? END AS found FROM ?) WHERE found IS NOT NULL LIMIT 1",
                        arms,
                        Sql.name(VIEW)))
                .map(row -> new Finding(SqlState.valueOf(requireNonNull(row.get(0))), requireNonNull(row.get(1))));
    }

    private Optional<List<@Nullable String>> ask(Sql query) {
        return rows.files().isEmpty()
                ? Optional.empty()
                : lookup.rows(new Read(query, List.of(new Read.View(VIEW, rows)))).stream()
                        .findFirst();
    }

    private static Sql named(Types.NestedField column) {
        return Sql.name(column.name());
    }
}
