package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** DISTINCT, EXCEPT or INTERSECT. Equal rows depend only on one another, so the whole row is the key. */
final class SetRows implements Derivation {
    private final List<Derivation> operands;
    private final Function<List<Sql>, Sql> operation;
    private final DeltaWork work;
    private final Supplier<Delta> delta = new Lazy<>(this::changes);

    /** The operands have the same columns. */
    SetRows(List<Derivation> operands, Function<List<Sql>, Sql> operation, DeltaWork work) {
        this.operands = operands;
        this.operation = operation;
        this.work = work;
    }

    static SetRows distinct(Derivation rows, DeltaWork work) {
        return new SetRows(List.of(rows), only -> Sql.of("SELECT DISTINCT * FROM (?)", only.get(0)), work);
    }

    @Override
    public List<Analyzer.Column> columns() {
        return operands.get(0).columns();
    }

    @Override
    public List<Derivation> inputs() {
        return operands;
    }

    @Override
    public Sql rows(When when, Optional<Among> wanted) {
        return operation.apply(operands.stream()
                .map(operand -> {
                    Sql rows = operand.rows(when, wanted);
                    return wanted.map(among -> among.of(rows, columns())).orElse(rows);
                })
                .toList());
    }

    @Override
    public Delta delta() {
        return delta.get();
    }

    @Override
    public boolean showsKeys() {
        return true;
    }

    @Override
    public Optional<Among> touched() {
        return Delta.sum(operands.stream().map(Derivation::delta).toList())
                .all()
                .flatMap(rows -> KeySet.of(rows, DeltaWork.types(columns()), true, work))
                .map(Among::whole);
    }

    private Delta changes() {
        return touched()
                .map(keys -> work.net(Delta.of(when -> Optional.of(rows(when, Optional.of(keys)))), columns()))
                .orElse(Delta.NONE);
    }
}
