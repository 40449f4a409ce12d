package dev.growler.planner.change;

import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Merge;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.SharedCtes;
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
    private static final String SOURCE = RowAddress.HIDDEN + "_source";

    private static final Sql PAIRS = Sql.name(RowAddress.HIDDEN + "_pairs");
    private static final Sql SOURCE_ROW = Sql.name(RowAddress.HIDDEN + "_source_row");
    private static final Sql OUTCOME = Sql.name(RowAddress.HIDDEN + "_outcome");

    /** What a clause does to the rows that meet its condition: nothing, or else an {@link #outcome}. */
    private record Arm(Sql condition, Optional<List<Sql>> outcome) {}

    private final Merge merge;
    private final PlanContext context;
    private final ChangeTarget target;
    private final Sql sourceAlias;
    private final Sql source;
    private final List<NewRow> rows = new ArrayList<>();
    private final Map<Merge.When, List<Arm>> arms = new EnumMap<>(Merge.When.class);

    private MergePlanner(Merge merge, PlanContext context) {
        this.merge = merge;
        this.context = context;
        this.target = new ChangeTarget(merge.target(), context);
        this.sourceAlias = Sql.name(merge.source()
                .name()
                .map(Identifier::text)
                .orElseGet(() -> impliedName(merge.source().text())));
        this.source = Sql.of("? AS ?", Sql.name(SOURCE), sourceAlias);
    }

    public static Plan plan(Merge merge, PlanContext context) {
        return new MergePlanner(merge, context).stageSource();
    }

    private Plan stageSource() {
        Sql sourceRows = Sql.of("FROM ?", context.sql(merge.source().text()));
        Sql expressions = Sql.of("SELECT ?", Sql.list(merge.expressions(), each -> Sql.of("(?)", context.sql(each))));
        return SharedCtes.before(
                merge.with(),
                List.of(sourceRows, expressions),
                context,
                () -> new Plan.Staged(
                        context.reads().stagingForPruning(SOURCE, context.with(merge.with(), sourceRows)),
                        this::planChanges));
    }

    private Plan planChanges() {
        Sql on = target.expression(merge.on());
        Sql matched = Sql.of("? JOIN ? ON ?", target.source(), source, on);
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
        return target.plan(
                        "merge",
                        joinsOnce ? asOneJoin(on) : union(branches),
                        scanFilters,
                        rows,
                        "Cannot change a row twice: more than one source row matches it. Make the source unique in the columns of ON")
                .paired(pairing);
    }

    /** Keeps each matching pair with its outcome. The rows of either side that are in no pair are the unmatched ones. */
    private Sql asOneJoin(Sql on) {
        // A column called rowid hides DuckDB's own number of the row.
        boolean hidesRowId =
                Names.find("rowid", sourceColumns(), Analyzer.Column::name).isPresent();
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
                        "WITH ? AS MATERIALIZED (SELECT ? FROM ? JOIN ? ON ?) ?",
                        PAIRS,
                        Sql.list(kept),
                        target.source(),
                        numbered,
                        on,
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

    private List<Analyzer.Column> sourceColumns() {
        return context.analyzer().describe(Read.of(Sql.of("FROM ?", source)));
    }

    private Sql condition(Merge.Clause clause) {
        return clause.condition().map(target::expression).orElse(Sql.TRUE);
    }

    /** Whether the clause adds a row, and then that row's columns. */
    private List<Sql> outcome(Merge.Clause clause, Sql join) {
        Optional<NewRow> row = newRow(clause);
        if (row.isEmpty()) {
            return removal();
        }
        rows.add(row.get());
        UnaryOperator<Sql> select = list -> context.with(merge.with(), Sql.of("SELECT ? FROM ?", list, join));
        StructFields.check(row.get().given(), select, context);
        return Stream.concat(Stream.of(Sql.TRUE), row.get().values().stream()).toList();
    }

    private List<Sql> removal() {
        boolean anyAdds = merge.clauses().stream()
                .anyMatch(clause ->
                        !(clause.action() instanceof Merge.DeleteRow || clause.action() instanceof Merge.DoNothing));
        List<Types.NestedField> columns = anyAdds ? target.schema().columns() : List.of();
        return Stream.concat(
                        Stream.of(Sql.FALSE), columns.stream().map(column -> DuckValues.literal(column.type(), null)))
                .toList();
    }

    private Optional<NewRow> newRow(Merge.Clause clause) {
        return clause.action().accept(new Merge.ActionVisitor<>() {
            @Override
            public Optional<NewRow> visit(Merge.UpdateColumns update) {
                return Optional.of(target.updated(update.assignments()));
            }

            @Override
            public Optional<NewRow> visit(Merge.UpdateAll update) {
                return Optional.of(sourceRow(clause.offset()));
            }

            @Override
            public Optional<NewRow> visit(Merge.InsertValues insert) {
                return Optional.of(
                        InsertPlanner.fill(NewRow.inserted(target.schema()), insert.columns(), insert.row(), context));
            }

            @Override
            public Optional<NewRow> visit(Merge.InsertAll insert) {
                return Optional.of(sourceRow(clause.offset()));
            }

            @Override
            public Optional<NewRow> visit(Merge.DeleteRow delete) {
                return Optional.empty();
            }

            @Override
            public Optional<NewRow> visit(Merge.DoNothing nothing) {
                return Optional.empty();
            }
        });
    }

    private NewRow sourceRow(int offset) {
        List<Analyzer.Column> available = sourceColumns();
        var row = NewRow.inserted(target.schema());
        for (Types.NestedField column : target.schema().columns()) {
            if (Names.find(column.name(), available, Analyzer.Column::name).isEmpty()) {
                throw new GrowlerException(
                                SqlState.UNKNOWN_COLUMN,
                                "* takes every column from the source, which has no column %s. Name the columns instead"
                                        .formatted(column.name()))
                        .at(offset);
            }
            row.set(List.of(column), Sql.of("?.?", sourceAlias, Sql.name(column.name())), offset);
        }
        return row;
    }

    private static Sql struct(List<Sql> values) {
        return Sql.of(
                "struct_pack(?)",
                Sql.list(IntStream.range(0, values.size())
                        .mapToObj(i -> Sql.of("? := ?", Sql.name(RowAddress.HIDDEN + i), values.get(i)))
                        .toList()));
    }

    /** As in DuckDB, a file goes by its name up to the first dot. */
    private static String impliedName(Span source) {
        var tokens = new Tokens(source);
        boolean isFile = tokens.get(0).kind() == Token.Kind.STRING && tokens.endsAt(1);
        String name =
                isFile ? tokens.get(0).value().replaceFirst(".*[/\\\\]", "").replaceFirst("\\..*", "") : "";
        return name.isEmpty() ? "unnamed_subquery" : name;
    }
}
