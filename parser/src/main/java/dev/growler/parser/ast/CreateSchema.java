package dev.growler.parser.ast;

import java.util.List;

/** {@code CREATE SCHEMA}, or {@code NAMESPACE}. */
public record CreateSchema(Name name, boolean ifNotExists, List<Property> properties) implements Statement {}
