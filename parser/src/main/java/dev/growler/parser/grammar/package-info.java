/**
 * The Java side of our extension of Calcite's grammar, whose productions are in {@code src/main/codegen}. The grammar
 * reads a statement's structure and steps over its queries and expressions.
 */
package dev.growler.parser.grammar;
