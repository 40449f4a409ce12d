package dev.growler.common;

/** The stable code of each kind of failure. The codes are PostgreSQL's wherever it has one. */
public enum SqlState {
    WRONG_PARAMETERS("07001"),
    WRONG_RESULT_KIND("07005"),
    INVALID_INDEX("07009"),
    CANNOT_CONNECT("08001"),
    CONNECTION_CLOSED("08003"),
    NOT_SUPPORTED("0A000"),
    CARDINALITY_VIOLATION("21000"),
    INVALID_DATA("22000"),
    OUT_OF_RANGE("22003"),
    INVALID_CAST("22018"),
    INVALID_ARGUMENT("22023"),
    CONSTRAINT_VIOLATION("23000"),
    NOT_NULL_VIOLATION("23502"),
    INVALID_CURSOR_STATE("24000"),
    INVALID_TRANSACTION_STATE("25000"),
    READ_ONLY("25006"),
    SCHEMA_NOT_EMPTY("2BP01"),
    UNKNOWN_SCHEMA("3F000"),
    CONFLICT("40001"),
    COMMIT_UNKNOWN("40003"),
    INVALID_STATEMENT("42000"),
    SYNTAX_ERROR("42601"),
    INVALID_NAME("42602"),
    UNKNOWN_COLUMN("42703"),
    UNKNOWN_OBJECT("42704"),
    ALREADY_EXISTS("42710"),
    TYPE_MISMATCH("42804"),
    UNKNOWN_TABLE("42P01"),
    UNKNOWN_VARIABLE("42P02"),
    INVALID_DEFINITION("42P16"),
    OUT_OF_MEMORY("53200"),
    CANCELLED("57014"),
    IO_ERROR("58030"),
    OBJECT_CLOSED("HY010"),
    INTERNAL_ERROR("XX000");

    private final String code;

    SqlState(String code) {
        this.code = code;
    }

    public String code() {
        return code;
    }
}
