package dev.growler.tests.interop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** Iceberg's own reader, {@code iceberg-data}. */
final class JavaReader implements Reader {
    @Override
    public List<Record> rows(Lake lake, String table, Schema columns) throws IOException {
        return all(IcebergGenerics.read(lake.table(table)).project(columns).build());
    }

    @Override
    public List<Integer> ids(Lake lake, String table, Filter filter) throws IOException {
        return all(IcebergGenerics.read(lake.table(table))
                        .select("id", filter.column())
                        .where(expression(filter))
                        .build())
                .stream()
                .map(row -> (Integer) row.getField("id"))
                .toList();
    }

    static <T> List<T> all(CloseableIterable<T> items) throws IOException {
        try (items) {
            var list = new ArrayList<T>();
            items.forEach(list::add);
            return list;
        }
    }

    /** In Iceberg's comparisons NULL is the smallest value, and in SQL's it matches nothing. */
    private static Expression expression(Filter filter) {
        return filter.value() == null
                ? Expressions.predicate(filter.operation(), filter.column())
                : Expressions.and(
                        Expressions.notNull(filter.column()),
                        Expressions.predicate(filter.operation(), filter.column(), List.of(filter.value())));
    }
}
