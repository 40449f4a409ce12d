package dev.growler.executor.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.CatalogConnection;
import dev.growler.catalog.Transaction;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.planner.settings.Branches;
import dev.growler.planner.settings.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which transaction each statement of a connection joins, and when that commits. One is kept open by BEGIN, by
 * the first change under manual commit, or for a whole script, within which BEGIN only marks a place to roll back to.
 */
public final class Transactions {
    /** A state to return to, and when it was reached. */
    private record Point(Transaction transaction, Transaction.Savepoint savepoint, Branches branches, Instant time) {}

    /** From a BEGIN to its end. A spoilt one can only be rolled back. */
    private record Block(Point start, boolean readOnly, boolean spoilt) {}

    /** A place within the open transaction, and the block as it was there. */
    private record Savepoint(
            String name, Point point, @Nullable Block block) {}

    private final CatalogConnection catalogConnection;
    private final SessionState session;
    private final boolean lockedReadOnly;
    private final List<String> notices = new ArrayList<>();
    private final List<Savepoint> savepoints = new ArrayList<>();
    private boolean manual;
    private boolean repeatable;
    private boolean readOnly;
    private boolean enclosing;
    private boolean mayPublish = true;
    private boolean givesWay;
    private @Nullable Point open;
    private @Nullable Block block;
    private Optional<Instant> now = Optional.empty();

    public Transactions(CatalogConnection catalogConnection, SessionState session, boolean readOnly) {
        this.catalogConnection = catalogConnection;
        this.session = session;
        this.lockedReadOnly = readOnly;
        this.readOnly = readOnly;
    }

    /** Transactions of their own for a connection's automatic upkeep, which give way to those of users. */
    public static Transactions forUpkeep(SessionState session) {
        var transactions = new Transactions(session.catalogConnection(), session, false);
        transactions.givesWay = true;
        return transactions;
    }

    /**
     * Runs one try at a statement, which undoes only itself if it fails.
     *
     * @param isQuery whether the statement is known to change nothing
     * @param isHarried whether it has had several conflicts, so that upkeep must not add to them
     * @param discard takes the result of a statement whose commit then failed
     */
    public <T> T run(Function<StatementCatalog, T> statement, boolean isQuery, boolean isHarried, Consumer<T> discard) {
        Point start = mark();
        if (isHarried || enclosing || (manual && (repeatable || !isQuery))) {
            takeLeases(start);
        }
        try {
            return run(start, statement, discard);
        } finally {
            if (open == null) {
                start.transaction().end();
            }
        }
    }

    private void takeLeases(Point start) {
        if (whyReadOnly().isEmpty() && !session.settings().dryRun()) {
            start.transaction().takeLeases();
        }
    }

    private <T> T run(Point start, Function<StatementCatalog, T> statement, Consumer<T> discard) {
        now = timeAt(start);
        T result;
        try {
            result = statement.apply(new StatementCatalog(start.transaction(), session, whyReadOnly(), mayPublish));
            checkCommittable(start, result, discard);
        } catch (RuntimeException e) {
            returnTo(start);
            throw e instanceof Optimization.Failed ? e : start.transaction().blameRivals(Failures.explain(e));
        } catch (Error e) {
            returnTo(start);
            throw e;
        }
        if (open == null
                && (enclosing || (manual && (repeatable || start.transaction().hasChanges())))) {
            open = start;
        } else if (open == null) {
            try {
                commit(start);
            } catch (RuntimeException | Error e) {
                discard.accept(result);
                throw e;
            }
        }
        return result;
    }

    private static <T> void checkCommittable(Point start, T result, Consumer<T> discard) {
        try {
            start.transaction().checkCommittable();
        } catch (GrowlerException e) {
            discard.accept(result);
            throw e;
        }
    }

    /** What the commits since the last call had to say. */
    public List<String> takeNotices() {
        List<String> taken = List.copyOf(notices);
        notices.clear();
        return taken;
    }

    public <T> T inspect(Function<StatementCatalog, T> question) {
        Point start = mark();
        now = timeAt(start);
        return question.apply(new StatementCatalog(start.transaction(), session, whyReadOnly(), mayPublish));
    }

    /** What {@code now()} gives in the running statement, unless that is a transaction by itself. */
    public Optional<Instant> now() {
        return now;
    }

    /** A dry run is one transaction, but its clock moves as that of the real run would. */
    private Optional<Instant> timeAt(Point start) {
        if (session.settings().dryRun()) {
            return Optional.ofNullable(block).map(inner -> inner.start().time());
        }
        return commitsEachStatement()
                ? Optional.empty()
                : Optional.of(requireNonNullElse(open, start).time());
    }

    /** Whether a statement that fails leaves no transaction behind, so that it can start over on newer tables. */
    public boolean canRetry() {
        return open == null;
    }

    public void begin(boolean readOnlyBlock) {
        if (block != null) {
            throw new GrowlerException(
                    SqlState.ACTIVE_TRANSACTION, "A transaction is already open. End it with COMMIT or ROLLBACK first");
        }
        block = new Block(mark(), readOnlyBlock, false);
        takeLeases(block.start());
        open = requireNonNullElse(open, block.start());
    }

    /** The statement COMMIT. Gives its notices. */
    public List<String> commitBlock() {
        checkBlock("commit");
        if (block != null && block.spoilt()) {
            rollbackBlock();
            throw new GrowlerException(
                    SqlState.INVALID_TRANSACTION_STATE,
                    "Cannot commit: a statement of this transaction has failed, so it was rolled back");
        }
        if (!enclosing) {
            commit();
        }
        endBlock();
        return session.settings().dryRun() ? List.of("Dry run: COMMIT committed nothing") : List.of();
    }

    /** The statement ROLLBACK. */
    public void rollbackBlock() {
        checkBlock("roll back");
        if (enclosing) {
            returnTo(requireNonNull(block).start());
            endBlock();
        } else {
            rollback();
        }
    }

    public void setSavepoint(String name) {
        checkBlock("set a savepoint");
        Point point = mark();
        takeLeases(point);
        open = requireNonNullElse(open, point);
        savepoints.add(new Savepoint(name, point, block));
    }

    /** Forgets the savepoint and those after it. */
    public void releaseSavepoint(String name) {
        savepoints.subList(indexOf(name), savepoints.size()).clear();
    }

    /** Undoes all since the savepoint, which stays. */
    public void rollbackToSavepoint(String name) {
        int index = indexOf(name);
        savepoints.subList(index + 1, savepoints.size()).clear();
        returnTo(savepoints.get(index).point());
        block = savepoints.get(index).block();
    }

    /** Commits whatever is open. If that fails, it is rolled back. */
    public void commit() {
        if (session.settings().dryRun()) {
            throw new GrowlerException(SqlState.INVALID_TRANSACTION_STATE, "A dry run cannot commit");
        }
        end().ifPresent(this::commit);
    }

    public void rollback() {
        end().ifPresent(point -> {
            point.transaction().end();
            returnTo(point);
        });
    }

    /** From now on all statements share one transaction, which only {@link #commit} commits. */
    public void enclose() {
        enclosing = true;
    }

    /** Likewise, but it can never commit, and statements that write plain files are passed over. */
    public void rehearse() {
        enclose();
        session.configure(session.settings().asDryRun());
    }

    /** For a script that goes on after a failure: its open transaction cannot commit, and it publishes nothing more. */
    public void noteFailure() {
        mayPublish = false;
        if (block != null) {
            block = new Block(block.start(), block.readOnly(), true);
        }
    }

    /** Whether a BEGIN has not been ended. */
    public boolean isInBlock() {
        return block != null;
    }

    public boolean isManual() {
        return manual;
    }

    /** As JDBC has it, leaving manual commit commits. */
    public void setManual(boolean wanted) {
        if (manual && !wanted) {
            commit();
        }
        manual = wanted;
    }

    public boolean commitsEachStatement() {
        return !manual && !enclosing && block == null;
    }

    public boolean isRepeatable() {
        return repeatable;
    }

    /** Whether manual commit fixes tables from the first statement on, as BEGIN does, and not from the first change. */
    public void setRepeatable(boolean wanted) {
        repeatable = wanted;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** A connection that was opened read-only stays so. Pools reset the flag on every one, so that is no error. */
    public void setReadOnly(boolean wanted) {
        if (!lockedReadOnly && wanted != readOnly && open != null) {
            throw new GrowlerException(
                    SqlState.ACTIVE_TRANSACTION,
                    "Cannot change whether the connection is read-only inside a transaction");
        }
        readOnly = wanted || lockedReadOnly;
    }

    private Optional<Point> end() {
        Optional<Point> ended = Optional.ofNullable(open);
        open = null;
        block = null;
        savepoints.clear();
        return ended;
    }

    private void endBlock() {
        savepoints.removeIf(savepoint -> savepoint.block() != null);
        block = null;
    }

    /** The latest savepoint of this name. One from before a script's BEGIN is out of reach until its COMMIT. */
    private int indexOf(String name) {
        for (int i = savepoints.size() - 1; i >= 0; i--) {
            if (Names.match(savepoints.get(i).name(), name)
                    && (block == null || savepoints.get(i).block() != null)) {
                return i;
            }
        }
        throw new GrowlerException(SqlState.UNKNOWN_SAVEPOINT, "The transaction has no savepoint " + name);
    }

    private void checkBlock(String verb) {
        if (block == null && (enclosing || !manual)) {
            throw new GrowlerException(
                    SqlState.INVALID_TRANSACTION_STATE, "Cannot " + verb + ": no transaction is open. BEGIN opens one");
        }
    }

    private Optional<String> whyReadOnly() {
        if (readOnly) {
            return Optional.of("the connection is read-only");
        }
        return block != null && block.readOnly() ? Optional.of("the transaction is READ ONLY") : Optional.empty();
    }

    private Point mark() {
        Transaction transaction = open == null ? catalogConnection.begin() : open.transaction();
        if (session.settings().dryRun()) {
            transaction.rehearse();
        } else if (givesWay) {
            transaction.giveWay();
        }
        return new Point(
                transaction, transaction.savepoint(), session.settings().branches(), Instant.now());
    }

    private void commit(Point start) {
        try {
            notices.addAll(start.transaction().commit());
        } catch (RuntimeException e) {
            restoreClaims(start);
            throw e;
        }
        session.committed(start.transaction().receipts());
    }

    private void returnTo(Point point) {
        point.transaction().rollbackTo(point.savepoint());
        restoreClaims(point);
    }

    private void restoreClaims(Point point) {
        Settings settings = session.settings();
        session.configure(settings.withBranches(settings.branches().withClaimsOf(point.branches())));
    }
}
