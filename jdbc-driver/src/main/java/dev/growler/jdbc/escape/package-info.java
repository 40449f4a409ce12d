/** JDBC's escape syntax, as in <code>{d '2026-01-31'}</code>, put into DuckDB's SQL. */
package dev.growler.jdbc.escape;
