package dev.growler.formats.quick;

import dev.growler.common.Sql;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.value.DateTimeText;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds out whether day or month comes first where the sample does not tell, as in a log that starts on 01.02.2024. */
public final class DateOrder {
    private DateOrder() {}

    /**
     * Reads with the order that all such columns allow. Each must also rule the other order out, as it would have to in
     * a careful reading.
     *
     * @param reading is empty if a value of the load is not plain as these types
     */
    public static Optional<Sql> settling(
            InferredType.Struct columns, ReadOptions options, Function<InferredType.Struct, Optional<Sql>> reading) {
        List<InferredType.Field> open = columns.fields().stream()
                .filter(column -> column.shape() instanceof InferredType.Leaf leaf && PlainDates.lacksOrder(leaf))
                .toList();
        if (open.isEmpty() || options.dateFormat().isPresent()) {
            return reading.apply(columns);
        }
        for (DateTimeText.Order order : DateTimeText.Order.values()) {
            Optional<Sql> query = reading.apply(ordered(columns, open, column -> order));
            if (query.isPresent()) {
                return query.filter(any -> open.stream()
                        .map(one -> ordered(columns, open, column -> column.equals(one) ? order.opposite() : order))
                        .allMatch(other -> reading.apply(other).isEmpty()));
            }
        }
        return Optional.empty();
    }

    private static InferredType.Struct ordered(
            InferredType.Struct columns,
            List<InferredType.Field> open,
            Function<InferredType.Field, DateTimeText.Order> order) {
        return new InferredType.Struct(columns.fields().stream()
                .map(column -> open.contains(column)
                        ? new InferredType.Field(
                                column.name(),
                                column.key(),
                                ((InferredType.Leaf) column.shape()).with(order.apply(column)))
                        : column)
                .toList());
    }
}
