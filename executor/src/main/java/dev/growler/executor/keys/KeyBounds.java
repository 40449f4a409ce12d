package dev.growler.executor.keys;

import dev.growler.planner.rules.Constraint;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;

/** The range in which the keys of some files lie, as far as their metrics tell. */
record KeyBounds(Expression filter, boolean isOneKey) {
    private static final Set<Type.TypeID> ORDERED = Set.of(
            Type.TypeID.INTEGER,
            Type.TypeID.LONG,
            Type.TypeID.DECIMAL,
            Type.TypeID.DATE,
            Type.TypeID.TIME,
            Type.TypeID.TIMESTAMP,
            Type.TypeID.STRING);

    static KeyBounds of(Constraint key, Schema schema, List<DataFile> files) {
        Expression filter = Expressions.alwaysTrue();
        boolean isOneKey = true;
        for (int id : key.columns()) {
            Type type = schema.findType(id);
            List<Object> ends = ORDERED.contains(type.typeId()) ? ends(id, type, files) : List.of();
            if (ends.isEmpty()) {
                isOneKey = false;
                continue;
            }
            Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
            Object least = Collections.min(ends, order);
            Object greatest = Collections.max(ends, order);
            String name = schema.findColumnName(id);
            isOneKey &= least.equals(greatest);
            filter = Expressions.and(
                    filter,
                    least.equals(greatest)
                            ? Expressions.equal(name, least)
                            : Expressions.and(
                                    Expressions.greaterThanOrEqual(name, least),
                                    Expressions.lessThanOrEqual(name, greatest)));
        }
        return new KeyBounds(filter, isOneKey);
    }

    /** Both bounds of every file, or none if a file lacks one. */
    private static List<Object> ends(int id, Type type, List<DataFile> files) {
        List<Object> ends = files.stream()
                .flatMap(file ->
                        Stream.concat(Stream.ofNullable(file.lowerBounds()), Stream.ofNullable(file.upperBounds())))
                .flatMap(bounds -> Stream.ofNullable(bounds.get(id)))
                .map(bytes -> Conversions.<Object>fromByteBuffer(type, bytes))
                .map(value -> value instanceof CharSequence text ? text.toString() : value)
                .toList();
        return ends.size() == 2 * files.size() ? ends : List.of();
    }
}
