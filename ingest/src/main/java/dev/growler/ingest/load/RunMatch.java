package dev.growler.ingest.load;

import dev.growler.catalog.loads.KeyRun;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;

/**
 * How a load's rows are compared with the runs of one shape, whose columns may have had other names and types.
 *
 * @param key in the order by which the runs are sorted
 * @param order the leading terms that the load's order shares with theirs
 */
record RunMatch(List<Pair> key, List<Pair> order, Ranking ranking) {
    private static final List<Set<TypeID>> COMPARABLE = List.of(
            Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.DECIMAL, TypeID.FLOAT, TypeID.DOUBLE),
            Set.of(TypeID.DATE, TypeID.TIMESTAMP, TypeID.TIMESTAMP_NANO));

    /** A column of the load's key or order, and its value among {@link CheckedRows}. */
    record Term(KeyRun.Column column, Type type, Sql value) {}

    /** A column of the runs' files, and the load's term for it. Text is read as the other side's type. */
    record Pair(Types.NestedField field, Term term) {
        Sql remembered() {
            return isText(field.type()) ? DuckTypes.cast(Sql.name(field.name()), term.type()) : Sql.name(field.name());
        }

        Sql loaded() {
            return isText(term.type()) ? DuckTypes.cast(term.value(), field.type()) : term.value();
        }

        /** Whether the loaded value may compare so with one of the bounds. */
        private Sql mayBe(Sql operator, Map<Integer, ByteBuffer> bounds) {
            ByteBuffer bound = bounds.get(field.fieldId());
            if (bound == null || isText(field.type()) != isText(term.type())) {
                return Sql.TRUE;
            }
            Sql test = Sql.of(
                    "(? ? ?) IS NOT FALSE",
                    term.value(),
                    operator,
                    DuckValues.literal(field.type(), Conversions.fromByteBuffer(field.type(), bound)));
            // The bounds of text hold only in the order of its bytes.
            return isText(field.type()) ? Sql.of("(? OR current_setting('default_collation') <> '')", test) : test;
        }
    }

    /** Empty if the runs were written for another key, or for an order that starts with another column. */
    static Optional<RunMatch> of(KeyRun.Shape shape, List<Term> key, List<Term> order, Ranking ranking, Schema table) {
        List<Types.NestedField> fields = shape.row().fields();
        var keyPairs = new ArrayList<Pair>();
        for (int i = 0; i < shape.key().size(); i++) {
            KeyRun.Column column = shape.key().get(i);
            Types.NestedField field = fields.get(i);
            key.stream()
                    .filter(term -> isSame(column, term.column(), table))
                    .findFirst()
                    .ifPresent(term -> keyPairs.add(new Pair(field, term)));
        }
        List<Pair> orderPairs = IntStream.range(
                        0, Math.min(order.size(), shape.order().size()))
                .takeWhile(i -> isSame(shape.order().get(i), order.get(i).column(), table))
                .mapToObj(i -> new Pair(fields.get(shape.key().size() + i), order.get(i)))
                .toList();
        if (keyPairs.size() != key.size() || keyPairs.size() != shape.key().size() || orderPairs.isEmpty()) {
            return Optional.empty();
        }
        keyPairs.forEach(RunMatch::checkComparable);
        orderPairs.forEach(RunMatch::checkComparable);
        return Optional.of(new RunMatch(keyPairs, orderPairs, ranking));
    }

    /**
     * Whether a file's bounds allow that it has a loaded row's key with a change that wins over the row. They never do
     * for changes that arrive in order, however their keys are scattered.
     */
    Sql mayOutrank(KeyRun.File file) {
        LoadOptions.Rank first = ranking.terms().get(0);
        boolean tiesGoOn = order.size() > 1;
        Sql inOrder = first.descending()
                ? order.get(0).mayBe(tiesGoOn ? Sql.of("<=") : Sql.of("<"), file.upper())
                : order.get(0).mayBe(tiesGoOn ? Sql.of(">=") : Sql.of(">"), file.lower());
        return Sql.of(
                "(? AND ? AND ?)",
                first.nullsFirst() ? Sql.TRUE : inOrder,
                key.get(0).mayBe(Sql.of(">="), file.lower()),
                key.get(0).mayBe(Sql.of("<="), file.upper()));
    }

    Sql sameKey() {
        return Sql.join(
                " AND ",
                key.stream()
                        .map(pair -> Sql.of("? = ?", pair.remembered(), pair.loaded()))
                        .toList());
    }

    /** Whether the remembered change wins over the loaded one. */
    Sql outranks() {
        return ranking.comesBefore(
                order.stream().map(Pair::remembered).toList(),
                order.stream().map(Pair::loaded).toList());
    }

    /** A column is known by its id for as long as the table has it, and otherwise by its name. */
    private static boolean isSame(KeyRun.Column then, KeyRun.Column now, Schema table) {
        OptionalInt id = then.fieldId();
        boolean hasIds = id.isPresent() && now.fieldId().isPresent() && table.findField(id.getAsInt()) != null;
        return hasIds ? id.equals(now.fieldId()) : Names.match(then.name(), now.name());
    }

    private static void checkComparable(Pair pair) {
        TypeID then = pair.field().type().typeId();
        TypeID now = pair.term().type().typeId();
        if (then != now
                && then != TypeID.STRING
                && now != TypeID.STRING
                && COMPARABLE.stream().noneMatch(kind -> kind.contains(then) && kind.contains(now))) {
            throw new GrowlerException(
                    SqlState.TYPE_MISMATCH,
                    "Cannot tell which changes are late: %s is %s in this load, and was %s in earlier ones. Convert it with add_columns"
                            .formatted(
                                    pair.term().column().name(),
                                    DuckTypes.of(pair.term().type()),
                                    DuckTypes.of(pair.field().type())));
        }
    }

    private static boolean isText(Type type) {
        return type.typeId() == TypeID.STRING;
    }
}
