package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * {@code MERGE}. It has either a condition after ON, or the columns of a second USING.
 *
 * @param evolves whether it is WITH SCHEMA EVOLUTION
 */
public record Merge(
        Optional<Span> with,
        Target target,
        Source source,
        Optional<Span> on,
        List<Identifier> using,
        List<Clause> clauses,
        boolean evolves,
        Optional<Returning> returning)
        implements Statement {
    /** The ON condition and every expression of the WHEN clauses. */
    public List<Span> expressions() {
        var expressions = new ArrayList<>(on.stream().toList());
        for (Clause clause : clauses) {
            clause.condition().ifPresent(expressions::add);
            clause.action().values().stream()
                    .filter(value -> !value.isDefault())
                    .map(Value::text)
                    .forEach(expressions::add);
        }
        return expressions;
    }

    /**
     * What follows USING.
     *
     * @param text all of it, alias and column aliases included, so that it can follow FROM
     * @param name what the conditions call it: its alias, or else the last part of a table's or function's name
     */
    public record Source(Span text, Optional<Identifier> name) {}

    public enum When {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    public record Clause(When when, Optional<Span> condition, Action action, int offset) {}

    public sealed interface Action {
        /** The values that it spells out. */
        default List<Value> values() {
            return List.of();
        }

        <R> R accept(ActionVisitor<R> visitor);
    }

    /** One method for each action of a clause. */
    public interface ActionVisitor<R> {
        R visit(UpdateColumns action);

        R visit(UpdateAll action);

        R visit(DeleteRow action);

        R visit(InsertValues action);

        R visit(InsertAll action);

        R visit(DoNothing action);

        R visit(Raise action);
    }

    public record UpdateColumns(List<Assignment> assignments) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public List<Value> values() {
            return assignments.stream().map(Assignment::value).toList();
        }
    }

    /** {@code UPDATE SET *}, which takes the source's columns by name, or a bare {@code UPDATE}, which takes them by position. */
    public record UpdateAll(boolean byPosition) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record DeleteRow() implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record InsertValues(List<Identifier> columns, Insert.Row row) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public List<Value> values() {
            return row.values();
        }
    }

    /** {@code INSERT *}, or a bare {@code INSERT}. */
    public record InsertAll(boolean byPosition) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code ERROR}, which fails the statement. */
    public record Raise(Optional<Span> message) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public List<Value> values() {
            return message.map(Value::new).stream().toList();
        }
    }

    public record DoNothing() implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
