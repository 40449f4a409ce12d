/**
 * Statements as immutable values. Queries and expressions stay spans of the user's text: each starts and ends with a
 * token, and its brackets are balanced.
 */
package dev.growler.parser.ast;
