package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** {@code ALTER TABLE}, in DuckDB's or Spark's spelling. A column's name may lead into nested fields. */
public record AlterTable(Name table, boolean ifExists, Action action) implements Statement {
    public sealed interface Action {}

    public record RenameTo(Name name) implements Action {}

    public record AddColumns(List<NewColumn> columns, boolean ifNotExists) implements Action {}

    /** The last part of the path is the definition's name. */
    public record NewColumn(Name path, ColumnDefinition definition, Optional<Position> position) {}

    public record DropColumns(List<Name> columns, boolean ifExists) implements Action {}

    /** {@code DROP COLUMN … PURGE}. */
    public record PurgeColumns(List<Name> columns, boolean ifExists, boolean cascade) implements Action {}

    public record RenameColumn(Name column, Identifier newName) implements Action {}

    public record AlterColumn(Name column, Change change) implements Action {}

    public record AddPartitionField(TransformCall field) implements Action {}

    /** What reads as the identity of a column may also be a partition field's name; likewise when replacing. */
    public record DropPartitionField(TransformCall field) implements Action {}

    public record ReplacePartitionField(TransformCall field, TransformCall replacement) implements Action {}

    /** No fields make the table unpartitioned. */
    public record SetPartitioning(List<TransformCall> fields) implements Action {}

    /** No keys make the table unsorted. */
    public record SetSortOrder(List<SortKey> keys) implements Action {}

    public record SetProperties(List<Property> properties) implements Action {}

    public record UnsetProperties(List<Identifier> keys, boolean ifExists) implements Action {}

    /** {@code DROP PRIMARY KEY} sets none. */
    public record SetIdentifierFields(List<Name> fields) implements Action {}

    /** The fields that are not named stay in the key. */
    public record DropIdentifierFields(List<Name> fields) implements Action {}

    /**
     * Creates or moves a branch or a tag.
     *
     * @param mustExist whether it is REPLACE without CREATE OR
     * @param snapshot the constant after AS OF VERSION
     * @param retain how long the branch or tag itself is kept
     */
    public record CreateRef(
            RefKind kind,
            NameOrConstant name,
            IfExists ifExists,
            boolean mustExist,
            Optional<Span> snapshot,
            Optional<Duration> retain,
            OptionalInt minSnapshots,
            Optional<Duration> maxSnapshotAge)
            implements Action {}

    public record DropRef(RefKind kind, NameOrConstant name, boolean ifExists) implements Action {}

    public enum RefKind {
        BRANCH,
        TAG
    }

    public sealed interface Change {}

    public record SetType(TypeName type) implements Change {}

    public record SetRequired(boolean required) implements Change {}

    public record SetDefault(Optional<Span> value) implements Change {}

    public record SetComment(Optional<String> comment) implements Change {}

    public record Move(Position position) implements Change {}

    /** A place among the columns, or among the fields of the same struct. */
    public sealed interface Position {}

    public record First() implements Position {}

    public record After(Identifier sibling) implements Position {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
