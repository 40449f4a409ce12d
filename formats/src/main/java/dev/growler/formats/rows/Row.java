package dev.growler.formats.rows;

import dev.growler.formats.value.RawValue;

/** A row of a text file or a sheet, with the line on which it starts. */
public sealed interface Row {
    long line();

    record Good(long line, RawValue.Fields fields) implements Row {}

    record Malformed(long line, String text, String reason) implements Row {}
}
