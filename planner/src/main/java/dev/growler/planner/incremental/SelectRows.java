package dev.growler.planner.incremental;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.incremental.JoinedRows.FromWhere;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The rows of one SELECT. Its own clauses are kept as they were written, and only its FROM and WHERE are varied. */
final class SelectRows implements Derivation {
    private static final String FROM = RowAddress.HIDDEN + "_from";

    private final FromClause from;
    private final JoinedRows joined;
    private final SelectList list;
    private final Optional<List<ParsedExpression>> key;
    private final List<Optional<ParsedExpression>> outputs;
    private final List<Analyzer.Column> columns;
    private final boolean showsKeys;
    private final Function<FromWhere, Sql> query;
    private final DeltaWork work;
    private final Supplier<Delta> delta = new Lazy<>(this::changes);

    /** @param isStored whether its rows are the view's own */
    SelectRows(QueryNode select, FromItem items, boolean isStored, DeltaWork work) {
        this.work = work;
        this.list = new SelectList(select, items);
        this.from = new FromClause(
                items, select.where().conjuncts().stream().map(list::resolved).toList(), work);
        this.joined = new JoinedRows(from, work);
        this.key = list.key();
        Function<FromWhere, Sql> written = template(select);
        var nothing = new FromWhere(from.outline(), from.where());
        List<Analyzer.Column> produced = work.describe(written.apply(nothing));
        List<String> names = produced.stream().map(Analyzer.Column::name).toList();
        this.columns = Set.copyOf(Names.fold(names)).size() == names.size()
                ? produced
                : work.describe(Sql.of("FROM (?)", written.apply(nothing)));
        this.outputs = list.outputs(names);
        this.showsKeys = key.filter(
                        parts -> parts.stream().allMatch(part -> outputOf(part).isPresent()))
                .isPresent();
        if (key.isEmpty() || (isStored && showsKeys)) {
            this.query = written;
        } else {
            work.noteRewritten();
            TieBreakers.add(
                    select,
                    list,
                    value -> work.describe(template(select.selecting(value)).apply(nothing))
                            .get(names.size())
                            .type());
            this.query = template(select);
            work.describe(query.apply(nothing));
        }
    }

    @Override
    public List<Analyzer.Column> columns() {
        return columns;
    }

    @Override
    public List<Derivation> inputs() {
        return from.inputs().stream().map(leaf -> leaf.rows().orElseThrow()).toList();
    }

    @Override
    public void check() {
        Derivation.super.check();
        if (mayHaveChanged() && key.filter(List::isEmpty).isPresent()) {
            work.sources()
                    .checkWorthwhile(
                            "a change can touch every row of an aggregate without GROUP BY, or of windows that share no key");
        } else if (mayHaveChanged() && !joined.tracesChanges()) {
            work.sources().checkWorthwhile("a join has no equality by which its changes can be traced");
        }
    }

    @Override
    public Sql rows(When when, Optional<Among> wanted) {
        Map<Integer, ParsedExpression> known = wanted.map(
                        among -> among.values(column -> outputs.get(column).filter(this::separatesRows)))
                .orElse(Map.of());
        return of(
                known.isEmpty()
                        ? joined.all(when)
                        : joined.matching(when, wanted.orElseThrow().keys(), known));
    }

    @Override
    public Delta delta() {
        return delta.get();
    }

    @Override
    public boolean showsKeys() {
        return showsKeys;
    }

    @Override
    public Optional<Among> touched() {
        return touchedKeys()
                .map(keys -> new Among(
                        keys, KeySet.each(keyParts(), part -> outputOf(part).orElseThrow())));
    }

    private Delta changes() {
        if (key.isEmpty()) {
            return joined.delta(this::of);
        }
        return touchedKeys()
                .map(keys ->
                        work.net(Delta.of(when -> Optional.of(of(joined.matching(when, keys, keyParts())))), columns))
                .orElse(Delta.NONE);
    }

    private Optional<KeySet> touchedKeys() {
        List<ParsedExpression> parts = key.orElseThrow();
        Sql values = parts.isEmpty() ? Sql.TRUE : Sql.list(parts, work.parser()::print);
        List<String> types = parts.isEmpty()
                ? List.of()
                : DeltaWork.types(work.describe(Sql.of("SELECT ? FROM ?", values, from.outline())));
        return joined.delta(rows -> Sql.of("SELECT ? ?", values, rows.sql()))
                .all()
                .flatMap(rows -> KeySet.of(rows, types, true, work));
    }

    private Map<Integer, ParsedExpression> keyParts() {
        var parts = new TreeMap<Integer, ParsedExpression>();
        key.orElseThrow().forEach(part -> parts.put(parts.size(), part));
        return parts;
    }

    /** Whether leaving out the joined rows with some values of it leaves the other results as they are. */
    private boolean separatesRows(ParsedExpression value) {
        return key.map(parts -> parts.stream().anyMatch(part -> list.areSame(part, value)))
                .orElse(true);
    }

    private Optional<Integer> outputOf(ParsedExpression value) {
        return IntStream.range(0, outputs.size())
                .boxed()
                .filter(i -> outputs.get(i)
                        .filter(output -> list.areSame(output, value))
                        .isPresent())
                .findFirst();
    }

    private Sql of(FromWhere rows) {
        return DeltaWork.named(query.apply(rows), columns);
    }

    private Function<FromWhere, Sql> template(QueryNode select) {
        String placeholder = "FROM " + FROM;
        String text = work.parser()
                .print(select.reading(work.parser().parse(placeholder).query().from()))
                .text();
        int at = text.indexOf(placeholder);
        if (at != text.lastIndexOf(placeholder)) {
            throw new NotIncremental("its query has a name that starts with " + RowAddress.HIDDEN);
        }
        return rows -> Sql.of(
                "? ? ?",
                Sql.printed(text.substring(0, at)),
                rows.sql(),
                Sql.printed(text.substring(at + placeholder.length())));
    }
}
