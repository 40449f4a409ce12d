package dev.growler.executor.duck;

import dev.growler.executor.result.DataType;
import org.jspecify.annotations.Nullable;

/** A parameter's value in the text from which DuckDB casts it to its type. Without a text it is a NULL of that type. */
public record TypedText(@Nullable String text, DataType type) {}
