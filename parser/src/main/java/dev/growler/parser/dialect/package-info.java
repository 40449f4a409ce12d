/**
 * Translates the queries of other engines' views for DuckDB. Only constructs that are known to keep their meaning are
 * written; everything else is refused.
 */
package dev.growler.parser.dialect;
