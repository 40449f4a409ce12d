package dev.growler.executor.duck;

import dev.growler.catalog.types.DuckTransforms;
import dev.growler.common.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.function.ToIntFunction;
import org.apache.iceberg.util.BucketUtil;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;

/**
 * Iceberg's bucket hash and the {@link PartitionLimit}, as scalar functions of one DuckDB instance. They are registered at their first use, and as
 * part of DuckDB's transaction.
 */
public final class HashFunctions {
    private final PartitionLimit partitions = new PartitionLimit();
    private boolean registered;
    private boolean kept;

    void register(Duck duck) {
        if (registered) {
            return;
        }
        try {
            register(
                    duck,
                    DuckTransforms.HASH_LONG,
                    DuckDBColumnType.BIGINT,
                    (values, row) -> BucketUtil.hash(values.getLong(row)));
            registerText(duck, DuckTransforms.HASH_TEXT, BucketUtil::hash);
            registerText(
                    duck,
                    DuckTransforms.HASH_HEX,
                    hex -> BucketUtil.hash(HexFormat.of().parseHex(hex)));
            registerText(duck, DuckTransforms.HASH_DECIMAL, text -> BucketUtil.hash(new BigDecimal(text)));
            partitions.register(duck);
        } catch (SQLException e) {
            throw duck.errors().explain(e, Sql.EMPTY);
        }
        registered = true;
    }

    void resetPartitionLimit() {
        partitions.reset();
    }

    void keep() {
        kept = registered;
    }

    void forgetUnkept() {
        registered = kept;
    }

    private interface Hash {
        int of(DuckDBReadableVector values, long row);
    }

    private static void registerText(Duck duck, String name, ToIntFunction<String> hash) throws SQLException {
        register(duck, name, DuckDBColumnType.VARCHAR, (values, row) -> hash.applyAsInt(values.getString(row)));
    }

    private static void register(Duck duck, String name, DuckDBColumnType parameter, Hash hash) throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(name)
                    .withParameter(parameter)
                    .withReturnType(DuckDBColumnType.INTEGER)
                    .withVectorizedFunction((input, output) -> {
                        DuckDBReadableVector values = input.vector(0);
                        for (long row = 0; row < input.rowCount(); row++) {
                            if (values.isNull(row)) {
                                output.setNull(row);
                            } else {
                                output.setInt(row, hash.of(values, row));
                            }
                        }
                    })
                    .register(duck.connection());
        }
    }
}
