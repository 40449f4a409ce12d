package dev.growler.planner.rules;

import dev.growler.parser.ast.TableConstraint;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * One of a table's constraints.
 *
 * @param columns the ids of the fields in the key, or of those that the condition reads
 * @param since if the table had rows before the constraint, the sequence number of its last snapshot then
 */
public record Constraint(
        TableConstraint.Kind kind,
        String name,
        List<Integer> columns,
        Optional<StoredExpression> condition,
        Optional<Reference> reference,
        boolean enforced,
        OptionalLong since) {
    /** What a foreign key refers to. The table's name only helps to find the table with this UUID. */
    public record Reference(String uuid, List<String> table, List<Integer> columns) {}

    public boolean isKey() {
        return kind == TableConstraint.Kind.PRIMARY_KEY || kind == TableConstraint.Kind.UNIQUE;
    }

    public boolean hasColumns(Collection<Integer> ids) {
        return Set.copyOf(columns).equals(Set.copyOf(ids));
    }

    /** What messages call it, such as {@code PRIMARY KEY orders_pkey}. */
    public String label() {
        return kind.words() + (kind == TableConstraint.Kind.PRIMARY_KEY ? " " : " constraint ") + name;
    }

    /** Its name unless it is given one, which is also PostgreSQL's choice. */
    public static String usualName(TableConstraint.Kind kind, String table, List<String> columns) {
        String start = table + "_" + String.join("_", columns);
        return switch (kind) {
            case PRIMARY_KEY -> table + "_pkey";
            case UNIQUE -> start + "_key";
            case CHECK -> (columns.size() == 1 ? start : table) + "_check";
            case FOREIGN_KEY -> start + "_fkey";
        };
    }
}
