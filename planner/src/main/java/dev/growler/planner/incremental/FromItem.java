package dev.growler.planner.incremental;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.tree.ParsedExpression;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A part of a FROM clause. */
sealed interface FromItem {
    /** Its tables and subqueries, from left to right. */
    Stream<Leaf> leaves();

    /** The leaves whose columns the rest of the query can name. */
    Stream<Leaf> visible();

    /** Whether an outer join within it may give a row that has nothing of the leaf. */
    boolean mayLack(Leaf leaf);

    /** The leaf whose column a bare name is, if it is just one's. */
    Optional<Leaf> owner(String column);

    /** Its text, with other rows for the leaves and maybe other types for the joins. */
    Sql sql(Function<Leaf, Sql> rows, Function<Join, String> types);

    default boolean holds(Leaf leaf) {
        return leaves().anyMatch(leaf::equals);
    }

    default boolean hasColumn(String name) {
        return visible().anyMatch(leaf -> leaf.position(name).isPresent());
    }

    /**
     * A table, a subquery or a table function.
     *
     * @param number tells it from an equal one
     * @param rows empty if it depends on the rows to its left, as {@code unnest(t.items)} does
     * @param text how such a one is written
     */
    record Leaf(int number, String alias, List<Analyzer.Column> columns, Optional<Derivation> rows, Sql text)
            implements FromItem {
        Optional<Integer> position(String name) {
            return IntStream.range(0, columns.size())
                    .boxed()
                    .filter(i -> Names.match(columns.get(i).name(), name))
                    .findFirst();
        }

        /** What follows FROM, for some of its rows. */
        Sql of(Sql query) {
            return Sql.of("(?) AS ?(?)", query, Sql.name(alias), DeltaWork.names(columns));
        }

        Sql star() {
            return Sql.of("?.*", Sql.name(alias));
        }

        @Override
        public Stream<Leaf> leaves() {
            return Stream.of(this);
        }

        @Override
        public Stream<Leaf> visible() {
            return leaves();
        }

        @Override
        public boolean mayLack(Leaf leaf) {
            return false;
        }

        @Override
        public Optional<Leaf> owner(String column) {
            return position(column).map(any -> this);
        }

        @Override
        public Sql sql(Function<Leaf, Sql> queries, Function<Join, String> types) {
            return rows.isPresent() ? of(queries.apply(this)) : text;
        }
    }

    /**
     * A join.
     *
     * @param type as {@link TableRef#joinType} has it
     * @param using the columns of USING, or those that a natural join compares
     * @param clause its ON or USING
     */
    record Join(
            FromItem left,
            FromItem right,
            String type,
            List<String> using,
            List<ParsedExpression> conjuncts,
            Sql clause)
            implements FromItem {
        /** Whether it only chooses among the rows of its left side. */
        boolean filters() {
            return type.equals("SEMI") || type.equals("ANTI");
        }

        @Override
        public Stream<Leaf> leaves() {
            return Stream.concat(left.leaves(), right.leaves());
        }

        @Override
        public Stream<Leaf> visible() {
            return filters() ? left.visible() : Stream.concat(left.visible(), right.visible());
        }

        @Override
        public boolean mayLack(Leaf leaf) {
            return left.holds(leaf)
                    ? type.equals("RIGHT") || type.equals("FULL") || left.mayLack(leaf)
                    : type.equals("LEFT") || type.equals("FULL") || right.mayLack(leaf);
        }

        @Override
        public Optional<Leaf> owner(String column) {
            if (using.stream().anyMatch(name -> Names.match(name, column))) {
                return type.equals("FULL") ? Optional.empty() : (type.equals("RIGHT") ? right : left).owner(column);
            } else if (filters() || !right.hasColumn(column)) {
                return left.owner(column);
            }
            return left.hasColumn(column) ? Optional.empty() : right.owner(column);
        }

        @Override
        public Sql sql(Function<Leaf, Sql> rows, Function<Join, String> types) {
            Sql inner = right.sql(rows, types);
            return Sql.of(
                    "? ? JOIN ? ?",
                    left.sql(rows, types),
                    Sql.printed(clause.text().isEmpty() ? "CROSS" : types.apply(this)),
                    right instanceof Join ? Sql.of("(?)", inner) : inner,
                    clause);
        }
    }
}
