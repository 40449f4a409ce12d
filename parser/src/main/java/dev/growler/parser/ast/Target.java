package dev.growler.parser.ast;

import java.util.Optional;

/** The table that a statement changes. */
public record Target(Name table, Optional<Identifier> alias) {}
