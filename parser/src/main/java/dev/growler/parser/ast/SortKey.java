package dev.growler.parser.ast;

import java.util.Optional;

/** One term of {@code SORTED BY}. */
public record SortKey(TransformCall term, boolean descending, Optional<Boolean> nullsFirst) {}
