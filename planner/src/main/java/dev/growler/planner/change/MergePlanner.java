package dev.growler.planner.change;

import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Names;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Merge;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Columns;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;

/**
 * Plans a MERGE. The source runs once, into a temporary table. Each kind of WHEN is then a join, which has in scope just
 * the columns that its clauses may use, and prunes by its own conditions. Several kinds run as one join of the table
 * with the source, so that ON is decided once for each pair of rows.
 */
public final class MergePlanner {
    private static final String SOURCE = MergeSource.TABLE;

    private static final Sql PAIRS = Sql.name(RowAddress.HIDDEN + "_pairs");
    private static final Sql SOURCE_ROW = Sql.name(RowAddress.HIDDEN + "_source_row");
    private static final Sql OUTCOME = Sql.name(RowAddress.HIDDEN + "_outcome");

    /** What a clause does to the rows that meet its condition: nothing, or else an {@link #outcome}. */
    private record Arm(Sql condition, Optional<List<Sql>> outcome) {}

    private final Merge merge;
    private final PlanContext context;
    private final ChangeTarget target;
    private final MergeSource staged;
    private final Sql sourceAlias;
    private final Sql source;
    private final List<NewRow> rows = new ArrayList<>();
    private final Map<Merge.When, List<Arm>> arms = new EnumMap<>(Merge.When.class);

    private MergePlanner(Merge merge, PlanContext context) {
        this.merge = merge;
        this.context = context;
        this.target = new ChangeTarget(merge.target(), merge.returning().isPresent(), context);
        this.staged = new MergeSource(merge, context);
        this.sourceAlias = staged.alias();
        this.source = Sql.of("? AS ?", Sql.name(SOURCE), sourceAlias);
    }

    public static Plan plan(Merge merge, PlanContext context) {
        var planner = new MergePlanner(merge, context);
        return planner.staged.stage(planner::planChanges);
    }

    /** The rest of the plan, once the source has been staged. */
    public static Plan changes(Merge merge, PlanContext context) {
        return new MergePlanner(merge, context).planChanges();
    }

    private Plan planChanges() {
        Sql on = merge.on().map(target::expression).orElseGet(this::sameColumns);
        // After USING, a column that both sides have can go by its bare name.
        Sql matched = merge.on().isPresent()
                ? Sql.of("? JOIN ? ON ?", target.source(), source, on)
                : Sql.of("? JOIN ? ?", target.source(), source, using());
        Sql join = context.with(merge.with(), Sql.of("SELECT 1 FROM ?", matched));
        Optional<Sql> ofMatched = branch(Merge.When.MATCHED, matched, target.address());
        Optional<Sql> ofNew = branch(
                Merge.When.NOT_MATCHED, Sql.of("? ANTI JOIN ? ON ?", source, target.source(), on), RowAddress.none());
        var branches = new ArrayList<Sql>();
        ofMatched.ifPresent(branches::add);
        ofNew.ifPresent(branches::add);
        ScanFilters scanFilters = ScanFilters.NONE;
        if (!branches.isEmpty()) {
            Expression keys = context.reads().joinFilter(join, target.relation(), SOURCE);
            scanFilters = context.reads().scanFilters(union(branches)).narrow(target.relation(), keys);
        }
        Sql unmatched = Sql.of("? ANTI JOIN ? ON ?", target.source(), source, on);
        Optional<Sql> bySource = branch(Merge.When.NOT_MATCHED_BY_SOURCE, unmatched, target.address());
        if (bySource.isPresent()) {
            branches.add(bySource.get());
            scanFilters = scanFilters.or(demandBySource(bySource.get(), unmatched));
        }
        List<Sql> ofStored =
                Stream.concat(ofMatched.stream(), bySource.stream()).toList();
        // A cluster can divide only separate joins. Without MATCHED they are also cheaper, as they list no pairs.
        boolean prefersSeparate = context.analyzer().hasCluster() || ofMatched.isEmpty();
        boolean joinsOnce =
                branches.size() > 1 && (!prefersSeparate || context.reads().volatility(join) == Volatility.VOLATILE);
        Optional<Pairing> pairing = joinsOnce || !context.analyzer().hasCluster()
                ? Optional.empty()
                : Optional.of(new Pairing(
                        SOURCE,
                        ofStored.isEmpty() ? Optional.empty() : Optional.of(union(ofStored)),
                        ofNew.map(branch -> union(List.of(branch))),
                        context.with(merge.with(), target.partners(source, on)),
                        context.reads().joinKeys(join, target.relation(), SOURCE)));
        Plan.Change plan = target.plan(
                "merge",
                joinsOnce ? asOneJoin(on) : union(branches),
                scanFilters,
                rows,
                "Cannot change a row twice: more than one source row matches it. Make the source unique in the columns of ON");
        return new ReturnedRows(merge.with(), ReturnedRows.ChangedTable.of(target), context)
                .afterMerge(target.paired(plan, pairing), merge.returning());
    }

    private Sql sameColumns() {
        return Sql.join(
                " AND ",
                merge.using().stream()
                        .map(name -> Sql.of(
                                "? = ?",
                                target.column(Columns.column(target.schema(), name)),
                                staged.column(name.text())))
                        .toList());
    }

    private Sql using() {
        return Sql.of("USING (?)", Sql.list(merge.using(), name -> Sql.name(name.text())));
    }

    /** Keeps each matching pair with its outcome. The rows of either side that are in no pair are the unmatched ones. */
    private Sql asOneJoin(Sql on) {
        // A column called rowid hides DuckDB's own number of the row.
        boolean hidesRowId =
                Names.find("rowid", staged.columns(), Analyzer.Column::name).isPresent();
        Sql numbered = hidesRowId
                ? Sql.of("(SELECT *, row_number() OVER () AS ? FROM ?) AS ?", SOURCE_ROW, Sql.name(SOURCE), sourceAlias)
                : source;
        Sql number = Sql.of("?.?", sourceAlias, hidesRowId ? SOURCE_ROW : Sql.of("rowid"));
        var kept = new ArrayList<>(List.of(Sql.of("? AS ?", number, SOURCE_ROW), target.address()));
        var branches = new ArrayList<Sql>();
        if (arms.containsKey(Merge.When.MATCHED)) {
            kept.add(Sql.of(
                    "? AS ?",
                    firstThatApplies(arms.get(Merge.When.MATCHED), UnaryOperator.identity(), Sql.NULL),
                    OUTCOME));
            branches.add(Sql.of(
                    "SELECT ?, unnest(?) FROM ? WHERE ? IS NOT NULL",
                    Sql.list(RowAddress.columns()),
                    OUTCOME,
                    PAIRS,
                    OUTCOME));
        }
        Sql unpairedSource = Sql.of("? ANTI JOIN ? ON ? = ?.?", numbered, PAIRS, number, PAIRS, SOURCE_ROW);
        select(Merge.When.NOT_MATCHED, unpairedSource, RowAddress.none()).ifPresent(branches::add);
        Sql unpairedStored = Sql.of("? ANTI JOIN ? USING (?)", target.source(), PAIRS, RowAddress.KEY);
        select(Merge.When.NOT_MATCHED_BY_SOURCE, unpairedStored, target.address())
                .ifPresent(branches::add);
        return context.with(
                merge.with(),
                Sql.of(
                        "WITH ? AS MATERIALIZED (SELECT ? FROM ? JOIN ? ?) ?",
                        PAIRS,
                        Sql.list(kept),
                        target.source(),
                        numbered,
                        merge.on().isPresent() ? Sql.of("ON ?", on) : using(),
                        Sql.join(" UNION ALL ", branches)));
    }

    /** Several clauses become a CASE, which prunes nothing, so their conditions are also probed as a filter. */
    private ScanFilters demandBySource(Sql branch, Sql unmatched) {
        ScanFilters scanFilters = context.reads().scanFilters(union(List.of(branch)));
        List<Sql> conditions = clauses(Merge.When.NOT_MATCHED_BY_SOURCE).stream()
                .map(this::condition)
                .toList();
        if (conditions.size() == 1) {
            return scanFilters;
        }
        Sql touched =
                context.with(merge.with(), Sql.of("SELECT 1 FROM ? WHERE ?", unmatched, Sql.join(" OR ", conditions)));
        return scanFilters.narrow(
                target.relation(), context.reads().scanFilters(touched).of(target.relation()));
    }

    private List<Merge.Clause> clauses(Merge.When when) {
        return merge.clauses().stream().filter(clause -> clause.when() == when).toList();
    }

    private Sql union(List<Sql> branches) {
        return context.with(merge.with(), Sql.join(" UNION ALL ", branches));
    }

    /** Plans the clauses of one kind, and gives the changes that they make of a join's rows. */
    private Optional<Sql> branch(Merge.When when, Sql join, Sql address) {
        for (Merge.Clause clause : clauses(when)) {
            Optional<List<Sql>> outcome =
                    clause.action() instanceof Merge.DoNothing ? Optional.empty() : Optional.of(outcome(clause, join));
            arms.computeIfAbsent(when, kind -> new ArrayList<>()).add(new Arm(condition(clause), outcome));
        }
        return select(when, join, address);
    }

    private Optional<Sql> select(Merge.When when, Sql join, Sql address) {
        return Optional.ofNullable(arms.get(when)).map(ofKind -> {
            if (ofKind.size() == 1) {
                Arm only = ofKind.get(0);
                return Sql.of(
                        "SELECT ?, ? FROM ? WHERE ?",
                        address,
                        Sql.list(only.outcome().orElseGet(this::removal)),
                        join,
                        only.outcome().isPresent() ? only.condition() : Sql.FALSE);
            }
            // A list of one outcome or none: unnesting it drops the untouched rows, and evaluates each condition once.
            Sql list = firstThatApplies(ofKind, struct -> Sql.of("[?]", struct), Sql.of("[]"));
            return Sql.of("SELECT ?, unnest(?, max_depth := 2) FROM ?", address, list, join);
        });
    }

    /** A CASE that gives the outcome of the first arm whose condition holds, as a struct. Its last WHEN only fixes its type. */
    private Sql firstThatApplies(List<Arm> ofKind, UnaryOperator<Sql> wrap, Sql nothing) {
        List<Sql> whens = ofKind.stream()
                .map(arm -> Sql.of(
                        "WHEN ? THEN ?",
                        arm.condition(),
                        arm.outcome().map(MergePlanner::struct).map(wrap).orElse(nothing)))
                .toList();
        return Sql.of("CASE ? WHEN false THEN ? END", Sql.join(" ", whens), wrap.apply(struct(removal())));
    }

    private Sql condition(Merge.Clause clause) {
        return clause.condition().map(target::expression).orElse(Sql.TRUE);
    }

    /** Whether the clause adds a row, and then that row's columns. */
    private List<Sql> outcome(Merge.Clause clause, Sql join) {
        Optional<NewRow> row = clause.action().accept(new MergeRows(target, staged, clause.offset(), context));
        if (clause.action() instanceof Merge.Raise raise) {
            Sql message = raise.message()
                    .map(text -> Sql.of("concat(': ', ?)", target.expression(text)))
                    .orElse(Sql.string(""));
            Sql error = RaisedError.raise(
                    SqlState.CONSTRAINT_VIOLATION,
                    clause.offset(),
                    Sql.of("concat('A row has reached a clause of MERGE that says ERROR', ?)", message));
            return Stream.concat(
                            Stream.of(Sql.of("CAST(? AS BOOLEAN)", error)),
                            removal().stream().skip(1))
                    .toList();
        }
        if (row.isEmpty()) {
            return merge.returning().isPresent()
                    ? Stream.concat(Stream.of(Sql.FALSE), target.unchanged().values().stream())
                            .toList()
                    : removal();
        }
        rows.add(row.get());
        UnaryOperator<Sql> select = list -> context.with(merge.with(), Sql.of("SELECT ? FROM ?", list, join));
        StructFields.check(row.get().given(), select, context);
        return Stream.concat(Stream.of(Sql.TRUE), row.get().values().stream()).toList();
    }

    private List<Sql> removal() {
        boolean anyAdds = merge.returning().isPresent()
                || merge.clauses().stream()
                        .map(Merge.Clause::action)
                        .anyMatch(action -> !(action instanceof Merge.DeleteRow
                                || action instanceof Merge.DoNothing
                                || action instanceof Merge.Raise));
        List<Types.NestedField> columns = anyAdds ? target.schema().columns() : List.of();
        return Stream.concat(
                        Stream.of(Sql.FALSE), columns.stream().map(column -> DuckValues.literal(column.type(), null)))
                .toList();
    }

    private static Sql struct(List<Sql> values) {
        return Sql.of(
                "struct_pack(?)",
                Sql.list(IntStream.range(0, values.size())
                        .mapToObj(i -> Sql.of("? := ?", Sql.name(RowAddress.HIDDEN + i), values.get(i)))
                        .toList()));
    }
}
