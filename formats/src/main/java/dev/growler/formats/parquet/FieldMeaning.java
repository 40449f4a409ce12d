package dev.growler.formats.parquet;

/**
 * What the values of one simple field of a Parquet file stand for.
 *
 * @param scale the number of decimals of a wide decimal, or of a duration in seconds
 */
record FieldMeaning(Kind kind, int scale) {
    static final FieldMeaning PLAIN = new FieldMeaning(Kind.PLAIN);

    enum Kind {
        /** DuckDB reads it as it was meant. */
        PLAIN,
        /** A decimal of more than 38 digits, which DuckDB would read as a DOUBLE. */
        WIDE_DECIMAL,
        INT128,
        UINT128,
        DURATION,
        GEOMETRY,
        /** A time of day that is marked as adjusted to UTC, as many writers mark every time. */
        UTC_TIME,
        INT96,
        /** An instant that has only Parquet's older annotation, which DuckDB takes for a local time. */
        OLD_INSTANT,
        LEGACY_DATE,
        LEGACY_INSTANT,
        /** This and the next three are Arrow's types that Parquet lacks, stored as bare numbers. */
        TIMESTAMP_SECONDS,
        INSTANT_SECONDS,
        TIME_SECONDS,
        DATE_MILLISECONDS,
        /** A period of pandas, stored as a count of months or of some other unit. */
        PERIOD
    }

    FieldMeaning(Kind kind) {
        this(kind, 0);
    }
}
