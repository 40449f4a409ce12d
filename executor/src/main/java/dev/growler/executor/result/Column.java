package dev.growler.executor.result;

/** A column of a result, or a part of a nested type. */
public record Column(String name, DataType type) {}
