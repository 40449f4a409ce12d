/**
 * Reads the files that users load. Java defines what their text means: one pass settles the types, and another writes
 * the rows for DuckDB. Plainly written files skip both, and DuckDB reads them under checks that fail on anything else.
 */
package dev.growler.executor.input;
