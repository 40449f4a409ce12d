/** Brings the files of object stores to the local disk, where DuckDB can read them. */
package dev.growler.catalog.cache;
