package dev.growler.ingest.load;

import dev.growler.common.Sql;
import dev.growler.formats.source.Input;
import dev.growler.planner.change.ChangeTarget;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.RepeatedKeys;
import dev.growler.planner.rules.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the rows of a load that are bad only beside other rows: beside stored ones, or earlier ones of the load. */
record ConstraintRejects(
        LoadWrite write,
        LoadOptions.Mode mode,
        CheckedRows checked,
        KeyedWrite keyed,
        Staging staging,
        LoadContext context) {
    private static final Sql NUMBER = KeyedWrite.NUMBER;
    private static final Sql FOUND = Sql.name(RowAddress.HIDDEN + "_found");

    /** Whether the table has a constraint that {@link CheckedRows} cannot judge. */
    boolean areNeeded() {
        return !keys().isEmpty() || !checks().isEmpty();
    }

    /**
     * Gives all the rows of a load, with the problems that those which are to be stored turn out to have.
     *
     * @param good the rows without a problem so far
     * @param winners those of them that count
     */
    Sql judge(Sql rows, Sql good, Sql winners) {
        Optional<ChangeTarget> target = mode == LoadOptions.Mode.REPLACE ? Optional.empty() : write.target();
        Read merged = target.filter(any -> mode.updates())
                .map(stored -> keyed.merged(winners, stored))
                .orElse(Read.of(winners));
        String stored = staging.stage(merged.with(Sql.of("FROM (?) WHERE NOT ?", merged.query(), CheckedRows.DELETES)));
        var problems = new ArrayList<Sql>();
        checks().forEach(check -> problems.add(Sql.of(
                "SELECT ?, CASE ? END AS ? FROM ?",
                NUMBER,
                checked.checkArm(check, Sql.TRUE),
                FOUND,
                Sql.name(stored))));
        target.ifPresent(table -> keys().forEach(key -> problems.add(Sql.of(
                "FROM ?", Sql.name(staging.stage(taken(key, stored, table, keyed.removes(good, winners, table))))))));
        if (!keys().isEmpty()) {
            problems.add(repeated(
                    problems.isEmpty()
                            ? Sql.of("FROM ?", Sql.name(stored))
                            : Sql.of("FROM ? ANTI JOIN (?) USING (?)", Sql.name(stored), first(problems), NUMBER)));
        }
        Sql row = Sql.list(
                write.layout().schema().columns(),
                column -> Sql.of("? := ?", Sql.name(column.name()), write.slot(column)));
        return Sql.of(
                "SELECT * EXCLUDE (?) REPLACE (coalesce(?, ?) AS ?, CASE WHEN ? IS NULL THEN ? ELSE CAST(to_json(struct_pack(?)) AS VARCHAR) END AS ?) FROM (?) LEFT JOIN (?) USING (?) ORDER BY ? ASC",
                FOUND,
                Input.PROBLEM,
                FOUND,
                Input.PROBLEM,
                FOUND,
                CheckedRows.TEXT,
                row,
                CheckedRows.TEXT,
                rows,
                first(problems),
                NUMBER,
                NUMBER);
    }

    /** The rows whose key a stored row has, and keeps. */
    private Read taken(Constraint key, String rows, ChangeTarget target, Sql isRemoved) {
        List<Sql> values = rules().keyOf(key, write::slot);
        List<Sql> names = IntStream.range(0, values.size())
                .mapToObj(i -> Sql.name(RowAddress.HIDDEN + "_stored" + i))
                .toList();
        Sql query = Sql.of(
                "SELECT ?, ? AS ? FROM ? SEMI JOIN (SELECT ? FROM ? WHERE NOT (?)) AS stored(?) ON ?",
                NUMBER,
                duplicate(key, "a stored row"),
                FOUND,
                Sql.name(rows),
                Sql.list(rules().keyOf(key, target::column)),
                target.source(),
                isRemoved,
                Sql.list(names),
                RepeatedKeys.equal(values, names));
        return context.reads()
                .plan(
                        query,
                        context.reads()
                                .scanFilters(query)
                                .with(
                                        target.relation(),
                                        context.reads().keyFilter(target.schema(), key.columns(), rows, values)));
    }

    /** The rows whose key an earlier good row has. */
    private Sql repeated(Sql rows) {
        List<List<Sql>> values =
                keys().stream().map(key -> rules().keyOf(key, write::slot)).toList();
        Sql refused = RepeatedKeys.refused(
                rows, NUMBER, values, query -> Sql.name(staging.stage(Read.of(query))), context.lookup()::hasRows);
        Sql arms = Sql.join(
                " ",
                IntStream.range(0, values.size())
                        .mapToObj(i -> Sql.of(
                                "WHEN ? THEN ?",
                                RepeatedKeys.follows(values.get(i), NUMBER),
                                duplicate(keys().get(i), "an earlier row")))
                        .toList());
        return Sql.of(
                "FROM (SELECT ?, CASE ? END AS ? FROM (?)) SEMI JOIN (?) USING (?)",
                NUMBER,
                arms,
                FOUND,
                rows,
                refused,
                NUMBER);
    }

    private Sql duplicate(Constraint key, String other) {
        return checked.problem(
                key,
                Sql.of(
                        "concat(?, ?, ?)",
                        Sql.string(other + " has the key "),
                        rules().describe(key.columns(), rules().keyOf(key, write::slot)),
                        Sql.string(" too, which violates the " + key.label())));
    }

    /** One problem for each row that has any. */
    private static Sql first(List<Sql> problems) {
        return Sql.of(
                "SELECT ?, min(?) AS ? FROM (?) WHERE ? IS NOT NULL GROUP BY ALL",
                NUMBER,
                FOUND,
                FOUND,
                Sql.join(" UNION ALL ", problems),
                FOUND);
    }

    private List<Constraint> keys() {
        return write.layout().keysToCheck(write.table().name());
    }

    private List<Constraint> checks() {
        return mode.updates() ? rules().enforcedChecks() : List.of();
    }

    private TableRules rules() {
        return write.layout().rules();
    }
}
