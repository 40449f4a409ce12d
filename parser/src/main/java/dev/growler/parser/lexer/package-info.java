/** DuckDB's lexical rules, for splitting scripts, highlighting and masking. Loads nothing of Calcite. */
package dev.growler.parser.lexer;
