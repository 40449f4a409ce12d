/** What the writer of a Parquet file meant by its values, where DuckDB's reader takes them for something else. */
package dev.growler.formats.parquet;
