package dev.growler.formats.rows;

import dev.growler.formats.value.Value;

/** A row of a text file or a sheet, with the line on which it starts. */
public sealed interface Row {
    long line();

    record Good(long line, Value.Fields fields) implements Row {}

    record Malformed(long line, String text, String reason) implements Row {}
}
