package dev.growler.executor.duck;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import java.sql.SQLException;
import java.util.BitSet;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;

/**
 * A scalar function that admits the first partitions that a COPY meets, and turns the others away. The time of DuckDB's COPY
 * grows with the square of the number of small partitions, and that number is not known before the rows have been read.
 */
public final class PartitionLimit {
    private static final String NAME = RowAddress.HIDDEN + "_admits_partition";
    private static final int MOST = 2048;

    /** Partitions that share a slot are admitted together, which does no harm. */
    private static final int SLOTS = 1 << 20;

    private final BitSet admitted = new BitSet();
    private int count;

    /** Whether the partition with this hash is admitted. The answer stays the same until the limit is reset. */
    public static Sql admits(Sql hash) {
        return Sql.of("?(CAST(? & ? AS INTEGER))", Sql.name(NAME), hash, Sql.number(SLOTS - 1));
    }

    synchronized void reset() {
        admitted.clear();
        count = 0;
    }

    void register(Duck duck) throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(NAME)
                    .withParameter(DuckDBColumnType.INTEGER)
                    .withReturnType(DuckDBColumnType.BOOLEAN)
                    .withVectorizedFunction((input, output) -> {
                        DuckDBReadableVector slots = input.vector(0);
                        synchronized (this) {
                            for (long row = 0; row < input.rowCount(); row++) {
                                output.setBoolean(row, admit(slots.getInt(row)));
                            }
                        }
                    })
                    .register(duck.connection());
        }
    }

    private boolean admit(int slot) {
        if (count < MOST && !admitted.get(slot)) {
            admitted.set(slot);
            count++;
        }
        return admitted.get(slot);
    }
}
