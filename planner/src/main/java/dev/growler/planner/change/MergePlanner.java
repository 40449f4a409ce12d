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
import dev.growler.planner.context.Probe;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.Demand;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;

/**
 * A MERGE evaluates its source once, and then is one join for each kind of WHEN. Apart, each join has in scope just
 * the columns that its clauses may use, and prunes by its own conditions.
 */
public final class MergePlanner {
    private static final String SOURCE = RowAddress.HIDDEN + "_source";

    private final Merge merge;
    private final PlanContext context;
    private final ChangeTarget target;
    private final Sql sourceAlias;
    private final Sql source;
    private final List<NewRow> rows = new ArrayList<>();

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
        return new MergePlanner(merge, context).plan();
    }

    private Plan plan() {
        Sql sourceRows = context.with(
                merge.with(), Sql.of("FROM ?", context.sql(merge.source().text())));
        context.probe().stage(SOURCE, context.reads().plan(sourceRows));

        Sql on = target.expression(merge.on());
        Sql matched = Sql.of("? JOIN ? ON ?", target.source(), source, on);
        Sql join = context.with(merge.with(), Sql.of("SELECT 1 FROM ?", matched));
        Optional<Sql> ofMatched = branch(Merge.When.MATCHED, matched, target.address());
        Optional<Sql> ofNew = branch(
                Merge.When.NOT_MATCHED, Sql.of("? ANTI JOIN ? ON ?", source, target.source(), on), RowAddress.none());
        var branches = new ArrayList<Sql>();
        ofMatched.ifPresent(branches::add);
        ofNew.ifPresent(branches::add);
        Demand demand = Demand.NONE;
        if (!branches.isEmpty()) {
            Expression keys = context.reads().joinFilter(join, target.relation(), SOURCE);
            demand = context.reads().demand(union(branches)).narrow(target.relation(), keys);
        }
        Sql unmatched = Sql.of("? ANTI JOIN ? ON ?", target.source(), source, on);
        Optional<Sql> bySource = branch(Merge.When.NOT_MATCHED_BY_SOURCE, unmatched, target.address());
        if (bySource.isPresent()) {
            branches.add(bySource.get());
            demand = demand.or(demandBySource(bySource.get(), unmatched));
        }
        List<Sql> ofStored =
                Stream.concat(ofMatched.stream(), bySource.stream()).toList();
        Optional<Pairing> pairing = !context.probe().hasCluster()
                ? Optional.empty()
                : Optional.of(new Pairing(
                        SOURCE,
                        ofStored.isEmpty() ? Optional.empty() : Optional.of(union(ofStored)),
                        ofNew.map(branch -> union(List.of(branch))),
                        context.with(merge.with(), target.partners(source, on)),
                        context.reads().joinKeys(join, target.relation(), SOURCE)));
        return target.plan(
                        "merge",
                        union(branches),
                        demand,
                        rows,
                        "Cannot change a row twice: more than one source row matches it. Make the source unique in the columns of ON")
                .paired(pairing);
    }

    /** Several clauses become a CASE, which prunes nothing, so their conditions are also probed as a filter. */
    private Demand demandBySource(Sql branch, Sql unmatched) {
        Demand demand = context.reads().demand(union(List.of(branch)));
        List<Sql> conditions = clauses(Merge.When.NOT_MATCHED_BY_SOURCE).stream()
                .map(this::condition)
                .toList();
        if (conditions.size() == 1) {
            return demand;
        }
        Sql touched =
                context.with(merge.with(), Sql.of("SELECT 1 FROM ? WHERE ?", unmatched, Sql.join(" OR ", conditions)));
        return demand.narrow(target.relation(), context.reads().demand(touched).of(target.relation()));
    }

    private List<Merge.Clause> clauses(Merge.When when) {
        return merge.clauses().stream().filter(clause -> clause.when() == when).toList();
    }

    private Sql union(List<Sql> branches) {
        return context.with(merge.with(), Sql.join(" UNION ALL ", branches));
    }

    private Optional<Sql> branch(Merge.When when, Sql join, Sql address) {
        List<Merge.Clause> clauses = clauses(when);
        if (clauses.isEmpty()) {
            return Optional.empty();
        }
        if (clauses.size() == 1) {
            Merge.Clause clause = clauses.get(0);
            Sql condition = clause.action() instanceof Merge.DoNothing ? Sql.FALSE : condition(clause);
            return Optional.of(
                    Sql.of("SELECT ?, ? FROM ? WHERE ?", address, Sql.list(outcome(clause, join)), join, condition));
        }
        // A list of one outcome or none: unnesting it drops the untouched rows, and evaluates each condition once.
        List<Sql> arms = clauses.stream()
                .map(clause -> Sql.of(
                        "WHEN ? THEN ?",
                        condition(clause),
                        clause.action() instanceof Merge.DoNothing ? Sql.of("[]") : boxed(outcome(clause, join))))
                .toList();
        return Optional.of(Sql.of(
                "SELECT ?, unnest(CASE ? WHEN false THEN ? END, max_depth := 2) FROM ?",
                address,
                Sql.join(" ", arms),
                boxed(removal()),
                join));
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
        Merge.Action action = clause.action();
        if (action instanceof Merge.UpdateColumns update) {
            return Optional.of(target.updated(update.assignments()));
        } else if (action instanceof Merge.InsertValues insert) {
            return Optional.of(
                    InsertPlanner.fill(NewRow.inserted(target.schema()), insert.columns(), insert.row(), context));
        } else if (action instanceof Merge.UpdateAll || action instanceof Merge.InsertAll) {
            return Optional.of(sourceRow(clause.offset()));
        }
        return Optional.empty();
    }

    private NewRow sourceRow(int offset) {
        List<Probe.Column> available = context.probe().describe(Read.of(Sql.of("FROM ?", source)));
        var row = NewRow.inserted(target.schema());
        for (Types.NestedField column : target.schema().columns()) {
            if (Names.find(column.name(), available, Probe.Column::name).isEmpty()) {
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

    private static Sql boxed(List<Sql> values) {
        return Sql.of(
                "[struct_pack(?)]",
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
