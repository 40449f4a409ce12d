/** Turns planned files, their deletes and the table's schema into one DuckDB query. */
package dev.growler.executor.worker.read;
