/** One version of a table, and what is read from its metadata and properties. */
package dev.growler.catalog.table;
