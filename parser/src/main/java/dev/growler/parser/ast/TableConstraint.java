package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/**
 * A constraint as it is declared, beside the columns or after one of them.
 *
 * @param condition that of a CHECK
 * @param reference that of a FOREIGN KEY
 */
public record TableConstraint(
        Kind kind,
        Optional<Identifier> name,
        List<Name> columns,
        Optional<Span> condition,
        Optional<Reference> reference,
        boolean enforced,
        int offset) {
    public enum Kind {
        PRIMARY_KEY,
        UNIQUE,
        CHECK,
        FOREIGN_KEY;

        /** Its keywords. */
        public String words() {
            return name().replace('_', ' ');
        }
    }

    /** Without columns, it means the table's primary key. */
    public record Reference(Name table, List<Name> columns) {}

    public static TableConstraint primaryKey(List<Identifier> columns, boolean enforced) {
        return new TableConstraint(
                Kind.PRIMARY_KEY,
                Optional.empty(),
                columns.stream().map(Name::of).toList(),
                Optional.empty(),
                Optional.empty(),
                enforced,
                columns.get(0).offset());
    }
}
