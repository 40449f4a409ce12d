package dev.growler.parser.ast;

/** What a CREATE does when the name is taken. */
public enum IfExists {
    FAIL,
    REPLACE,
    SKIP
}
