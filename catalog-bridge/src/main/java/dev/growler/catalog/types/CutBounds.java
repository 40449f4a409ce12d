package dev.growler.catalog.types;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;

/** Makes a bound of Iceberg's out of a column's least or greatest value in DuckDB, cut as the metrics mode says. */
public final class CutBounds {
    private CutBounds() {}

    public static Optional<Object> lower(Type type, Object value, MetricsModes.MetricsMode mode) {
        // DuckDB holds the two zeros equal, so either may stand for both.
        if (value instanceof Float number && number == 0) {
            return Optional.of(-0.0f);
        } else if (value instanceof Double number && number == 0) {
            return Optional.of(-0.0);
        } else if (mode instanceof MetricsModes.Truncate cut && type.typeId() == Type.TypeID.STRING) {
            return Optional.of(UnicodeUtil.truncateStringMin((String) value, cut.length()));
        } else if (mode instanceof MetricsModes.Truncate cut && type.typeId() == Type.TypeID.BINARY) {
            return Optional.of(BinaryUtil.truncateBinaryMin((ByteBuffer) value, cut.length()));
        }
        return Optional.of(value);
    }

    /** Empty if no cut value is large enough. */
    public static Optional<Object> upper(Type type, Object value, MetricsModes.MetricsMode mode) {
        if (value instanceof Float number && number == 0) {
            return Optional.of(0.0f);
        } else if (value instanceof Double number && number == 0) {
            return Optional.of(0.0);
        } else if (mode instanceof MetricsModes.Truncate cut && type.typeId() == Type.TypeID.STRING) {
            return Optional.ofNullable(UnicodeUtil.truncateStringMax((String) value, cut.length()));
        } else if (mode instanceof MetricsModes.Truncate cut && type.typeId() == Type.TypeID.BINARY) {
            return Optional.ofNullable(BinaryUtil.truncateBinaryMax((ByteBuffer) value, cut.length()));
        }
        return Optional.of(value);
    }
}
