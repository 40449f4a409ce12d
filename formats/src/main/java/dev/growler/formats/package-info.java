/** Reads files as typed rows, in the form of a query for DuckDB. It knows no table and no statement. */
package dev.growler.formats;
