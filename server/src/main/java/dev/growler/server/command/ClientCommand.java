package dev.growler.server.command;

import dev.growler.common.Sql;
import dev.growler.executor.Prepared;
import dev.growler.server.copy.CopyFormat;
import java.util.List;
import java.util.Optional;

/** One statement of a client. */
public sealed interface ClientCommand {
    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Passed command);

        R visit(Load command);

        R visit(Begin command);

        R visit(End command);

        R visit(Assign command);

        R visit(Show command);

        R visit(Reset command);

        R visit(Settled command);

        R visit(Declare command);

        R visit(Fetch command);

        R visit(Close command);

        R visit(Deallocate command);

        R visit(CopyOut command);

        R visit(CopyIn command);
    }

    /** What the server must know about a statement of the engine's. */
    enum Effect {
        QUERY,
        SETTING,
        CHANGE_OF_ROWS,
        ROLLBACK_TO_SAVEPOINT,
        OTHER
    }

    /** The statement that takes the parameters. */
    default Optional<Prepared> parameterized() {
        return Optional.empty();
    }

    /** Whether it may run in a transaction that has failed. */
    default boolean recovers() {
        return false;
    }

    /** A statement of the engine's. */
    record Passed(Prepared statement, Effect effect) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public Optional<Prepared> parameterized() {
            return Optional.of(statement);
        }

        @Override
        public boolean recovers() {
            return effect == Effect.ROLLBACK_TO_SAVEPOINT;
        }
    }

    /** {@code COPY INTO … FROM STDIN}, whose file the client sends. */
    record Load(Prepared statement) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public Optional<Prepared> parameterized() {
            return Optional.of(statement);
        }
    }

    record Begin(Optional<Boolean> readOnly) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** COMMIT or ROLLBACK. */
    record End(boolean commits) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public boolean recovers() {
            return true;
        }
    }

    /** SET, or without a value RESET. */
    record Assign(SessionParameter parameter, Optional<String> value, boolean isLocal) implements ClientCommand {
        /** A client must be able to restore this after a failure, as a rollback does not. */
        @Override
        public boolean recovers() {
            return parameter == SessionParameter.RESULT_FORMAT;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Show(SessionParameter parameter) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** RESET ALL, DISCARD TEMP or DISCARD ALL. */
    record Reset(Extent extent) implements ClientCommand {
        public enum Extent {
            SETTINGS,
            TEMPORARY_OBJECTS,
            EVERYTHING
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A statement that asks for what is always so, such as UNLISTEN. */
    record Settled(String tag) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Declare(String cursor, boolean isHeld, boolean isBinary, Prepared query) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public Optional<Prepared> parameterized() {
            return Optional.of(query);
        }
    }

    /** FETCH, or MOVE. */
    record Fetch(String cursor, long count, boolean skips) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Without a name, it closes all. */
    record Close(Optional<String> cursor) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Of a statement of the protocol's or, failing that, of the engine's. */
    record Deallocate(Optional<String> name, Prepared statement) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record CopyOut(Prepared query, CopyFormat format) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public Optional<Prepared> parameterized() {
            return Optional.of(query);
        }
    }

    /** Without columns, the rows have all of the table's. */
    record CopyIn(Sql table, List<String> columns, CopyFormat format) implements ClientCommand {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }
}
