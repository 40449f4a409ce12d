package dev.growler.server.types;

/** A column of a result, as a client sees it. */
public record WireColumn(String name, ColumnType type) {}
