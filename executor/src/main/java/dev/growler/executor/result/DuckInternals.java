package dev.growler.executor.result;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBColumnTypeMetaData;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The one place that reaches into DuckDB's driver. Its public getters pass dates and timestamps through the JVM's zone
 * and calendar, which changes some of them, and print values as Java does; its {@code cancel} does nothing once rows
 * stream. Its chunks hold the exact bits, and its native code can cast them to text and interrupt a fetch. A version
 * that moves any of this fails when the class loads, and {@code RandomResultsTest} checks what each part holds.
 */
final class DuckInternals {
    private static final Method FETCH = method("DuckDBResultSet", "fetchChunk");
    private static final Method CAST = method(
            "DuckDBNative", "duckdb_jdbc_cast_result_to_strings", ByteBuffer.class, ByteBuffer.class, long.class);
    private static final Method INTERRUPT = method("DuckDBNative", "duckdb_jdbc_interrupt", ByteBuffer.class);
    private static final Method TO_ARROW =
            method("DuckDBNative", "duckdb_jdbc_arrow_stream", ByteBuffer.class, ByteBuffer.class, long.class);
    private static final Field RESULT = field("DuckDBResultSet", "resultRef");
    private static final Field CONNECTION = field("DuckDBConnection", "connRef");
    private static final Field CONNECTION_LOCK = field("DuckDBConnection", "connRefLock");
    private static final Field TYPE = field("DuckDBVector", "duckdb_type");
    private static final Field DECIMAL = field("DuckDBVector", "meta");
    private static final Field NULLS = field("DuckDBVector", "nullmask");
    private static final Field PACKED = field("DuckDBVector", "constlen_data");
    private static final Field OBJECTS = field("DuckDBVector", "varlen_data");
    private static final Field ELEMENTS = field("DuckDBArray", "vector");
    private static final Field FIRST_ELEMENT = field("DuckDBArray", "offset");
    private static final Field FIELD_NAMES = field("DuckDBStruct", "keys");
    private static final Field FIELDS = field("DuckDBStruct", "values");

    private DuckInternals() {}

    /** A streaming result. Its native calls are safe only while some thread holds the connection's lock. */
    record DuckResult(ResultSet results, Connection connection) {
        Lock connectionLock() {
            return (Lock) read(CONNECTION_LOCK, connection());
        }

        /** The next chunk's columns; none after the last. */
        List<DuckVector> fetch() throws SQLException {
            return Arrays.stream((Object[]) call(FETCH, results))
                    .map(DuckVector::new)
                    .toList();
        }

        /**
         * Casts a column of the last chunk. The driver reads the outcome as one string for each row, so this must not be
         * called for a column of type NULL: its cast gives a single value, and the rest would be stray memory.
         */
        @Nullable
        String[] castToText(int column) throws SQLException {
            return (String[]) call(CAST, null, read(RESULT, results), read(CONNECTION, connection()), (long) column);
        }

        /** Moves the result into an {@code ArrowArrayStream} of Arrow's C interface, and gives its address. */
        long toArrow(long batchRows) throws SQLException {
            return (long) call(TO_ARROW, null, read(RESULT, results), read(CONNECTION, connection()), batchRows);
        }

        void interrupt() throws SQLException {
            call(INTERRUPT, null, read(CONNECTION, connection()));
        }
    }

    /**
     * A column of a chunk, which DuckDB has flattened: constants and dictionaries are spelt out for each row. Its memory
     * is DuckDB's, and is gone after the next fetch.
     */
    record DuckVector(Object vector) {
        TypeKind kind() {
            return TypeKind.named(((DuckDBColumnType) read(TYPE, vector)).name());
        }

        int decimalScale() {
            return ((DuckDBColumnTypeMetaData) read(DECIMAL, vector)).scale;
        }

        boolean[] nulls() {
            return (boolean[]) read(NULLS, vector);
        }

        boolean isAllNull() {
            for (boolean isNull : nulls()) {
                if (!isNull) {
                    return false;
                }
            }
            return true;
        }

        /**
         * The values, if their type has a fixed size. Inside a variant's lists and structs, DuckDB has already freed this
         * memory, so it must not be read there.
         */
        @Nullable
        ByteBuffer packed() {
            return (ByteBuffer) read(PACKED, vector);
        }

        /**
         * Otherwise, for each row that is not null: a String, a byte[], or what one of these records wraps. The label of
         * an ENUM may be {@linkplain GarbledNames garbled}.
         */
        Object[] objects() {
            return (Object[]) read(OBJECTS, vector);
        }
    }

    /** One row of a list vector: a range of the elements that all its rows share. */
    record DuckList(Object array) {
        DuckVector elements() {
            return new DuckVector(read(ELEMENTS, array));
        }

        int first() {
            return (int) read(FIRST_ELEMENT, array);
        }

        int size() {
            return publicValues().length;
        }

        /** The elements as the driver's getters gave them during the fetch. */
        Object[] publicValues() {
            try {
                return (Object[]) ((Array) array).getArray();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** One row of a struct vector. All its rows share the fields' vectors. */
    record DuckStruct(Object struct) {
        /** They are empty in a tuple, and may be {@linkplain GarbledNames garbled}. */
        String[] names() {
            return (String[]) read(FIELD_NAMES, struct);
        }

        /** The fields as the driver's getters gave them during the fetch. */
        Object[] publicValues() {
            try {
                return ((Struct) struct).getAttributes();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        DuckVector field(int index) {
            return new DuckVector(((Object[]) read(FIELDS, struct))[index]);
        }
    }

    private static Object call(Method method, @Nullable Object receiver, Object... arguments) throws SQLException {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        } catch (IllegalAccessException e) {
            throw incompatible(e);
        }
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw incompatible(e);
        }
    }

    private static Field field(String className, String name) {
        try {
            Field field = duckClass(className).getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException e) {
            throw incompatible(e);
        }
    }

    private static Method method(String className, String name, Class<?>... parameters) {
        try {
            Method method = duckClass(className).getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException e) {
            throw incompatible(e);
        }
    }

    private static Class<?> duckClass(String name) throws ClassNotFoundException {
        return Class.forName(DuckDBDriver.class.getPackageName() + "." + name);
    }

    private static LinkageError incompatible(ReflectiveOperationException cause) {
        return new LinkageError(
                "The DuckDB driver on the class path is not the version that Growler was built with", cause);
    }
}
