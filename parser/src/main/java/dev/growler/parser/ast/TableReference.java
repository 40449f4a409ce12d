package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/** A table in a query that DuckDB cannot bind as it is written. */
public sealed interface TableReference {
    /** All of it, alias included: what a view's name and an alias can replace. */
    Span text();

    /** The table's name, or the function's. Its last part is the alias if none is written. */
    Name name();

    Optional<Alias> alias();

    <R> R accept(Visitor<R> visitor);

    /** One method for each kind of reference, so that the compiler finds a kind that is not handled. */
    interface Visitor<R> {
        R visit(TimeTravel reference);

        R visit(Changes reference);

        R visit(Loads reference);

        R visit(Overview reference);

        R visit(Scan reference);
    }

    /** A table {@code AS OF} or {@code AT} the snapshot that a constant expression names. */
    record TimeTravel(Span text, Name name, Unit unit, Span point, Optional<Alias> alias) implements TableReference {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code table_changes(…)}. */
    record Changes(Span text, Name name, List<Argument> arguments, Optional<Alias> alias) implements TableReference {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code loaded_files(…)}. */
    record Loads(Span text, Name name, List<Argument> arguments, Optional<Alias> alias) implements TableReference {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code table_health()}, {@code runs()} or {@code materialized_views()}, which tell of all tables. */
    record Overview(Span text, Name name, Optional<Alias> alias) implements TableReference {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code iceberg_scan(…)}. */
    record Scan(Span text, Name name, List<Argument> arguments, Optional<Alias> alias) implements TableReference {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    enum Unit {
        /** A snapshot's id, a branch or a tag. */
        VERSION,
        TIMESTAMP
    }

    /** Its text is the name as written and any column aliases, so that it can follow AS. */
    record Alias(Identifier name, Span text) {}
}
