package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.Transactions;
import dev.growler.server.command.ClientCommand;
import dev.growler.server.command.SessionParameter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * A client's transaction, by PostgreSQL's rules. Statements that are sent together form one even without BEGIN, and after a
 * failure nothing runs until it is rolled back.
 */
final class TransactionBlock {
    private enum State {
        NONE,
        IMPLICIT,
        EXPLICIT,
        FAILED
    }

    private final ClientSession session;
    private final Portals portals;

    /** What SET LOCAL has replaced. */
    private final Map<SessionParameter, String> replaced = new EnumMap<>(SessionParameter.class);

    private State state = State.NONE;
    private Optional<Boolean> readOnly = Optional.empty();

    /** The engine's transaction begins with the first statement, so that SET TRANSACTION can come before. */
    private boolean hasBegun;

    TransactionBlock(ClientSession session, Portals portals) {
        this.session = session;
        this.portals = portals;
    }

    char status() {
        return switch (state) {
            case NONE, IMPLICIT -> 'I';
            case EXPLICIT -> 'T';
            case FAILED -> 'E';
        };
    }

    boolean isOpen() {
        return state != State.NONE;
    }

    boolean isReadOnly() {
        return readOnly.orElse(session.settings().isOn(SessionParameter.DEFAULT_READ_ONLY));
    }

    void checkAllows(ClientCommand command) {
        if (state == State.FAILED && !command.recovers()) {
            throw new GrowlerException(
                    SqlState.FAILED_TRANSACTION,
                    "A statement of this transaction has failed, so nothing runs until ROLLBACK");
        }
    }

    /**
     * Comes before the engine runs a statement. One that is by itself commits by itself, and so runs again after a conflict.
     *
     * @param hasMore whether the client has sent more statements with it
     */
    void enter(boolean mayChange, boolean hasMore) {
        if (state == State.NONE && mayChange) {
            state = isManual() ? State.EXPLICIT : hasMore ? State.IMPLICIT : State.NONE;
        }
        if (!hasBegun && (state != State.NONE || session.engine().ask(Transactions::isReadOnly) != isReadOnly())) {
            session.engine().control(transactions -> {
                transactions.setReadOnly(state == State.NONE && isReadOnly());
                if (state != State.NONE) {
                    transactions.begin(isReadOnly());
                }
            });
            hasBegun = state != State.NONE;
        }
    }

    void begin(Optional<Boolean> wantsReadOnly) {
        if (state == State.EXPLICIT) {
            session.warn(SqlState.ACTIVE_TRANSACTION, "A transaction is already open");
        }
        state = State.EXPLICIT;
        wantsReadOnly.ifPresent(this::setReadOnly);
    }

    void setReadOnly(boolean wanted) {
        if (state == State.NONE) {
            session.warn(SqlState.NO_TRANSACTION, "SET TRANSACTION has no effect outside a transaction");
        } else if (hasBegun && wanted != isReadOnly()) {
            throw new GrowlerException(
                    SqlState.ACTIVE_TRANSACTION,
                    "READ ONLY or READ WRITE must come before the transaction's first statement");
        } else {
            readOnly = Optional.of(wanted);
        }
    }

    /** Has the parameter return to its present value when the transaction ends. */
    void keepLocal(SessionParameter parameter) {
        replaced.putIfAbsent(parameter, session.settings().get(parameter));
    }

    /** COMMIT or ROLLBACK. Gives the word for what has happened. */
    String end(boolean commits) {
        if (state == State.NONE || state == State.IMPLICIT) {
            session.warn(SqlState.NO_TRANSACTION, "No transaction is open");
        }
        boolean succeeds = commits && state != State.FAILED;
        finish(succeeds);
        return succeeds ? "COMMIT" : "ROLLBACK";
    }

    /** The statements that were sent together are over. */
    void endImplicit() {
        if (state == State.NONE || state == State.IMPLICIT) {
            finish(true);
        }
    }

    void fail() {
        if (state == State.NONE || state == State.IMPLICIT) {
            finish(false);
        } else if (!isManual()) {
            state = State.FAILED;
        }
    }

    /** A rollback to a savepoint has succeeded. */
    void recover() {
        if (state == State.FAILED) {
            state = State.EXPLICIT;
        }
    }

    private boolean isManual() {
        return !session.settings().isOn(SessionParameter.AUTOCOMMIT);
    }

    private void finish(boolean commits) {
        boolean hadBegun = hasBegun;
        state = State.NONE;
        hasBegun = false;
        readOnly = Optional.empty();
        try {
            portals.endTransaction(commits);
            if (hadBegun && commits) {
                var notices = new ArrayList<String>();
                session.engine().control(transactions -> {
                    notices.addAll(transactions.commitBlock());
                    notices.addAll(transactions.takeNotices());
                });
                notices.forEach(session::notice);
            }
        } finally {
            if (hadBegun) {
                session.engine().control(Transactions::rollback);
            }
            replaced.forEach((parameter, value) -> session.assign(parameter, Optional.of(value)));
            replaced.clear();
        }
    }
}
