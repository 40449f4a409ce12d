package dev.growler.formats.value;

/** How large one row may be. Past these, a file is far likelier to be damaged than to be meant. */
public final class Limits {
    public static final int ROW_CHARS = 16_000_000;
    public static final int ROW_VALUES = 1_000_000;
    public static final int DEPTH = 64;
    public static final int COLUMNS = 10_000;

    /** An object with more different keys than this holds data in them, and is no struct. */
    public static final int STRUCT_FIELDS = 1_000;

    /** Columns and fields, at all depths together. */
    public static final int PATHS = 100_000;

    public static final String ROW_TOO_LONG = "a row is longer than the limit of 16 million characters";

    private Limits() {}
}
