package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/**
 * {@code CREATE TABLE}. It has columns, a query, or both; the location is a constant expression.
 *
 * @param like the table whose columns it takes too
 */
public record CreateTable(
        Name name,
        IfExists ifExists,
        List<ColumnDefinition> columns,
        List<TableConstraint> constraints,
        Optional<Like> like,
        List<TransformCall> partitioning,
        List<SortKey> sortOrder,
        Optional<String> comment,
        Optional<Span> location,
        List<Property> properties,
        Optional<Rows> rows)
        implements Statement {
    /**
     * {@code LIKE table}.
     *
     * @param whole whether it also takes the constraints, defaults, layout and properties
     * @param position how many columns are declared before it
     */
    public record Like(Name table, boolean whole, int position) {}

    /**
     * {@code AS query}.
     *
     * @param names what to call the query's first columns
     * @param columnsOnly whether it is WITH NO DATA
     */
    public record Rows(Span query, List<Identifier> names, boolean columnsOnly) {}

    public List<Name> primaryKey() {
        return constraints.stream()
                .filter(constraint -> constraint.kind() == TableConstraint.Kind.PRIMARY_KEY)
                .flatMap(key -> key.columns().stream())
                .toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
