package dev.growler.spi.database;

/**
 * A column of a source.
 *
 * @param name empty for one that only identifies a row, and is not stored
 * @param declared its type in the source's words
 * @param type as DuckDB prints it
 */
public record SourceColumn(String name, String declared, String type) {
    public static final String TEXT = "VARCHAR";
    public static final String BYTES = "BLOB";
    public static final String INSTANT = "TIMESTAMP WITH TIME ZONE";

    /** Text keeps what no decimal can. */
    public static String decimal(int precision, int scale) {
        return precision > 0 && precision <= 38 && scale >= 0 && scale <= precision
                ? "DECIMAL(%d,%d)".formatted(precision, scale)
                : TEXT;
    }

    public boolean isStored() {
        return !name.isEmpty();
    }
}
