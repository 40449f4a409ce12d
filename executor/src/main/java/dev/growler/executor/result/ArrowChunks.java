package dev.growler.executor.result;

import java.time.ZoneId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Makes chunks of Arrow's batches. DuckDB's driver calls into Java for each text, while a batch has all of a column's in one buffer. */
final class ArrowChunks {
    static final int BATCH_ROWS = 16_384;

    /** The kinds whose values Arrow lays out as DuckDB does. */
    private static final Set<TypeKind> PACKED = EnumSet.of(
            TypeKind.TINYINT,
            TypeKind.SMALLINT,
            TypeKind.INTEGER,
            TypeKind.BIGINT,
            TypeKind.HUGEINT,
            TypeKind.UINTEGER,
            TypeKind.UBIGINT,
            TypeKind.FLOAT,
            TypeKind.DOUBLE,
            TypeKind.DECIMAL,
            TypeKind.DATE,
            TypeKind.TIME,
            TypeKind.TIMESTAMP,
            TypeKind.TIMESTAMP_WITH_TIME_ZONE);

    private static final Set<TypeKind> OTHERS =
            EnumSet.of(TypeKind.BOOLEAN, TypeKind.VARCHAR, TypeKind.JSON, TypeKind.UUID, TypeKind.BLOB);

    private ArrowChunks() {}

    static boolean takes(DataType type) {
        return PACKED.contains(type.kind()) || OTHERS.contains(type.kind());
    }

    static Chunk of(List<ArrowBatches.Buffers> columns, List<DataType> types, ZoneId zone) {
        var vectors = new Vector[columns.size()];
        Arrays.setAll(vectors, i -> vector(columns.get(i), types.get(i), zone));
        return new Chunk(columns.get(0).rows(), vectors);
    }

    private static Vector vector(ArrowBatches.Buffers column, DataType type, ZoneId zone) {
        boolean[] nulls = new boolean[column.rows()];
        BitSet valid = BitSet.valueOf(column.validity());
        for (int row = valid.nextClearBit(0); row < nulls.length; row = valid.nextClearBit(row + 1)) {
            nulls[row] = true;
        }
        if (type.kind() == TypeKind.BOOLEAN) {
            byte[] truths = new byte[nulls.length];
            BitSet.valueOf(column.data()).stream()
                    .filter(row -> row < truths.length)
                    .forEach(row -> truths[row] = 1);
            return new PackedVector(type.kind(), 0, zone, nulls, truths);
        }
        return PACKED.contains(type.kind())
                ? new PackedVector(type.kind(), type.scale(), zone, nulls, column.data())
                : new BytesVector(type.kind(), nulls, column.offsets(), column.data());
    }
}
