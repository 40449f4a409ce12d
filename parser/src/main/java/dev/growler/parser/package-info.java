/**
 * Turns the text of one statement into a {@link dev.growler.parser.ast.Statement}. Its first words decide whether it
 * goes to DuckDB as it is, goes through the grammar, or is refused.
 */
package dev.growler.parser;
