/** Keeps the columns that queries read again and again in DuckDB's own format, with their deletes applied. */
@NullMarked
package dev.growler.executor.decoded;

import org.jspecify.annotations.NullMarked;
