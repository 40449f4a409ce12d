package dev.growler.shell.format;

/** A result's column. */
record OutputColumn(String name, ValueType type) {
    boolean isNumeric() {
        return type == ValueType.Scalar.NUMBER;
    }
}
