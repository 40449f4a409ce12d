/** What routing and the grammar both need to know about tokens, and how both word errors. Loads nothing of Calcite. */
package dev.growler.parser.syntax;
