package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** {@code ALTER TABLE}, in DuckDB's or Spark's spelling. A column's name may lead into nested fields. */
public record AlterTable(Name table, boolean ifExists, Action action) implements Statement {
    public sealed interface Action {
        <R> R accept(ActionVisitor<R> visitor);
    }

    /** One method for each action, so that the compiler finds one that is not planned. */
    public interface ActionVisitor<R> {
        R visit(RenameTo action);

        R visit(AddColumns action);

        R visit(DropColumns action);

        R visit(PurgeColumns action);

        R visit(RenameColumn action);

        R visit(AlterColumn action);

        R visit(AddPartitionField action);

        R visit(DropPartitionField action);

        R visit(ReplacePartitionField action);

        R visit(SetPartitioning action);

        R visit(SetSortOrder action);

        R visit(DistributeByPartition action);

        R visit(SetProperties action);

        R visit(UnsetProperties action);

        R visit(SetIdentifierFields action);

        R visit(DropIdentifierFields action);

        R visit(AddConstraint action);

        R visit(DropConstraint action);

        R visit(CreateRef action);

        R visit(DropRef action);
    }

    public record RenameTo(Name name) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record AddColumns(List<NewColumn> columns, boolean ifNotExists) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The last part of the path is the definition's name. */
    public record NewColumn(
            Name path, ColumnDefinition definition, List<TableConstraint> constraints, Optional<Position> position) {}

    public record DropColumns(List<Name> columns, boolean ifExists) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code DROP COLUMN … PURGE}. */
    public record PurgeColumns(List<Name> columns, boolean ifExists, boolean cascade) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record RenameColumn(Name column, Identifier newName) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record AlterColumn(Name column, Change change) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record AddPartitionField(TransformCall field) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** What reads as the identity of a column may also be a partition field's name; likewise when replacing. */
    public record DropPartitionField(TransformCall field) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record ReplacePartitionField(TransformCall field, TransformCall replacement) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** No fields make the table unpartitioned. */
    public record SetPartitioning(List<TransformCall> fields) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** No keys make the table unsorted. */
    public record SetSortOrder(List<SortKey> keys) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Spark's {@code WRITE DISTRIBUTED BY PARTITION}. */
    public record DistributeByPartition() implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record SetProperties(List<Property> properties) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record UnsetProperties(List<Identifier> keys, boolean ifExists) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code DROP PRIMARY KEY} sets none. */
    public record SetIdentifierFields(List<Name> fields) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The fields that are not named stay in the key. */
    public record DropIdentifierFields(List<Name> fields) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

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
            implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record AddConstraint(TableConstraint constraint) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record DropConstraint(Identifier name, boolean ifExists) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record DropRef(RefKind kind, NameOrConstant name, boolean ifExists) implements Action {
        @Override
        public <R> R accept(ActionVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public enum RefKind {
        BRANCH,
        TAG
    }

    public sealed interface Change {
        <R> R accept(ChangeVisitor<R> visitor);
    }

    /** One method for each change to a column. */
    public interface ChangeVisitor<R> {
        R visit(SetType change);

        R visit(SetRequired change);

        R visit(SetDefault change);

        R visit(SetComment change);

        R visit(Move change);
    }

    public record SetType(TypeName type) implements Change {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record SetRequired(boolean required) implements Change {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record SetDefault(Optional<Span> value) implements Change {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record SetComment(Optional<String> comment) implements Change {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    public record Move(Position position) implements Change {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A place among the columns, or among the fields of the same struct. */
    public sealed interface Position {}

    public record First() implements Position {}

    public record After(Identifier sibling) implements Position {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
