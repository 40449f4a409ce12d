package dev.growler.executor.decoded;

import dev.growler.common.Sql;
import dev.growler.planner.plan.Scan;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** All that decides which values a column has in a data file. Its name does not, except through the table's name mapping. */
record StoredColumn(
        int id,
        Type type,
        @Nullable Object initialDefault,
        @Nullable String nameMapping) {
    static StoredColumn of(Types.NestedField column, Scan scan) {
        return new StoredColumn(
                column.fieldId(),
                column.type(),
                column.initialDefault(),
                scan.metadata().properties().get(TableProperties.DEFAULT_NAME_MAPPING));
    }

    /** Those of a scan's columns that pass the test. */
    static Set<StoredColumn> among(Scan scan, Predicate<StoredColumn> test) {
        return scan.schema().columns().stream()
                .map(column -> of(column, scan))
                .filter(test)
                .collect(Collectors.toSet());
    }

    /** Its name in a copy. */
    Sql name() {
        return Sql.name("c" + id);
    }
}
