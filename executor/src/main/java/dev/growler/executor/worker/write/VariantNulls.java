package dev.growler.executor.worker.write;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.Transcoder;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.Variant;

/**
 * Refuses to rewrite a row whose variant is JSON's {@code null}. DuckDB reads that as SQL's NULL and would store it as
 * such, so Iceberg's own reader looks at the files in which DuckDB finds NULL.
 */
final class VariantNulls {
    private final Scan scan;
    private final Workspace workspace;

    VariantNulls(Scan scan, Workspace workspace) {
        this.scan = scan;
        this.workspace = workspace;
    }

    /** The query gives stored rows with their addresses. */
    void refuseIn(Sql rows) {
        for (Types.NestedField column : scan.schema().columns()) {
            if (column.type().isVariantType()) {
                refuse(column, Sql.of("FROM (?) WHERE ? IS NULL", rows, Sql.name(column.name())));
            }
        }
    }

    /** The query gives the addresses of the rows that would keep their value of the column, which reads as NULL. */
    void refuse(Types.NestedField column, Sql addresses) {
        Sql files =
                Sql.of("SELECT DISTINCT ? FROM (?) WHERE ? IS NOT NULL", RowAddress.FILE, addresses, RowAddress.FILE);
        for (int index : workspace.duck().query(files, row -> row.getInt(1))) {
            DataFile file = scan.files().get(index).file();
            Set<Long> positions = jsonNulls(file, column);
            if (positions.isEmpty()) {
                continue;
            }
            Sql kept = Sql.of(
                    "SELECT ? FROM (?) WHERE ? = ?",
                    RowAddress.POSITION,
                    addresses,
                    RowAddress.FILE,
                    Sql.number(index));
            workspace.duck().forEach(kept, row -> {
                if (positions.contains(row.getLong(1))) {
                    throw refusal(file, row.getLong(1), column);
                }
            });
        }
    }

    private Set<Long> jsonNulls(DataFile file, Types.NestedField column) {
        var positions = new HashSet<Long>();
        try (CloseableIterable<Record> rows = Transcoder.read(scan, file, new Schema(column))) {
            long position = 0;
            for (Record row : rows) {
                workspace.duck().checkCancelled();
                if (row.get(0) instanceof Variant variant && variant.value().type() == PhysicalType.NULL) {
                    positions.add(position);
                }
                position++;
            }
        } catch (IOException e) {
            throw new GrowlerException(SqlState.IO_ERROR, "Cannot read " + file.location() + ": " + e.getMessage(), e);
        }
        return positions;
    }

    private GrowlerException refusal(DataFile file, long position, Types.NestedField column) {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED, """
                Cannot rewrite a row of table %s: its column %s holds JSON's null, which would become SQL's NULL \
                (position %d of %s). Use another engine, or accept that with UPDATE … SET %2$s = NULL WHERE %2$s IS NULL""".formatted(scan.table(), column.name(), position, file.location()));
    }
}
