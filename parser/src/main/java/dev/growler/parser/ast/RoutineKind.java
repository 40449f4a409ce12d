package dev.growler.parser.ast;

/** What a schema can store besides tables and views. */
public enum RoutineKind {
    MACRO,
    TYPE
}
