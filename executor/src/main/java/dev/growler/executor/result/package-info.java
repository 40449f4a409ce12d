/** Results as they leave DuckDB: streamed, spooled when the connection is needed, and turned into values and text. */
package dev.growler.executor.result;
